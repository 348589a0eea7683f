"""Backing up and restoring Redis and the archive."""
