"""Choosing a move, as a computer player."""
