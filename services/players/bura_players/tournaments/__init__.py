"""Tournaments that are scheduled, or over."""
