"""Standings, ratings and leaderboards."""
