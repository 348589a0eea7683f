"""Tournaments: their entries, pairing and scores, and keeping those that are over."""
