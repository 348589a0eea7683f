"""Reserving a table for its players, and having it opened."""
