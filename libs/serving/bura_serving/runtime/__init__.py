"""Keeping one event loop responsive: scheduling, lag, garbage collection and background tasks."""
