"""What comes of finished matches."""
