"""Tournaments: their entries, pairing and scores, and their copies in SQL."""
