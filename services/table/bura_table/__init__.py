"""Runs matches and keeps their records. Redis holds the truth; a replica only caches it."""
