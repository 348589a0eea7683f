"""Live play, which stays in Redis. Each step can be run again after it was cut short."""
