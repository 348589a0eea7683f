"""The trainer's data: reviews, progress and puzzles."""
