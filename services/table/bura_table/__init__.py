"""Runs matches by event sourcing. The log in Redis is the truth, and a replica only caches it."""
