"""A table's state as API messages."""
