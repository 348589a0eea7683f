"""Positions with one best move."""
