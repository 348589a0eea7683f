"""Tables against the computer: whole matches, positions from records, and take-backs."""
