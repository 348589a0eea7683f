"""Tournaments that are over, with their final standings."""
