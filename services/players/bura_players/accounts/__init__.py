"""Accounts, names, sign-ins and their revocation."""
