"""Accounts, pairing and standings, each owning its keys."""
