"""Training the coach's model. Not shipped: see docs/developing/engine.md."""
