"""What the archive keeps and sends, with no SQL and no network."""
