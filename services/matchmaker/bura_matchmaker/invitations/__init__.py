"""Private tables, challenges and rematches."""
