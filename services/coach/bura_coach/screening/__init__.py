"""Screening finished matches for fair play, in the coach's spare time."""
