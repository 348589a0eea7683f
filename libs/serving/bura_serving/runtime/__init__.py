"""Keeping one event loop responsive: scheduling, lag, garbage and background tasks."""
