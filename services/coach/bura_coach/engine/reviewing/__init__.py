"""Judging the moves that were played."""
