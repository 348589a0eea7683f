"""The coach's figures: python -m benchmarks.coach NAME. docs/figures.md has their results.

A ± or a range in brackets is a 95% interval. In a contest, each deal is played from both sides.
"""

SEED = 7001
"""Training, tuning and promotion use other seeds."""
