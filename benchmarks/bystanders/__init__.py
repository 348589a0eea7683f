"""What others feel while one account does its worst: python -m benchmarks.bystanders."""
