"""Only the path by which backups import their keys."""
