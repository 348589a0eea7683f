"""Backups in the file formats 1 and 2, which hold the keys of Redis and an archive's dump."""
