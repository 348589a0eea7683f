"""Connecting to a server as a player, with a sign-in saved on this machine."""
