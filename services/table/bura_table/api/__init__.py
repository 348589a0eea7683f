"""Answers calls: the servicers, their streams and the moves made on them."""
