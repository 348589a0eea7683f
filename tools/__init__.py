"""Programs that make what the coach ships with. They are not in the wheel."""
