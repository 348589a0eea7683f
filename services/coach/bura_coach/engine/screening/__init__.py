"""What a finished match shows of fair play."""
