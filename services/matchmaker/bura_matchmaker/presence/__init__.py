"""Who is here, and telling their streams of a change."""
