"""Lessons, puzzles, replays and progress."""
