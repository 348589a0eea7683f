"""The threads that search, and whose turn it is on them."""
