"""Keeping a player's function online, for `bura bot`."""
