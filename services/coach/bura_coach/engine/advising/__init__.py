"""Ranking every move for a player, with reasons."""
