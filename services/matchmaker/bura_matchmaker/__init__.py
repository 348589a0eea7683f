"""Accounts, pairing, standings and privacy, each owning its keys."""
