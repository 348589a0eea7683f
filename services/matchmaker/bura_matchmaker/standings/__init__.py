"""Ratings, leaderboards and match histories."""
