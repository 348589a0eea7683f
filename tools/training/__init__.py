"""Training the coach's model. Not shipped: see docs/coach.md."""
