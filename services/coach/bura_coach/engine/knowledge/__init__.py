"""What one seat knows, and what it may believe about the rest."""
