"""Lessons that are played on set deals."""
