"""A host's site folder: its name, look, pages and words."""
