"""The coach's figures: python -m benchmarks.coach NAME. docs/playing/coach.md has their results."""

SEED = 7001
"""Training, tuning and promotion use other seeds."""
