"""Text that looks like other text, and the words that a host does not allow."""
