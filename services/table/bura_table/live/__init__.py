"""A table cached in this replica's memory, and the streams open on it."""
