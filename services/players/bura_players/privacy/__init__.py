"""Downloading an account's data, and erasing it."""
