"""Counting players and matches by day."""
