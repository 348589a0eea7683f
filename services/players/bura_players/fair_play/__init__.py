"""Weighing what the coach finds in matches, and voiding matches."""
