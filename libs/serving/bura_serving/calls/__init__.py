"""What happens around a call: its limits, its errors, its pages and its text."""
