"""Crowds of bots that play through the public API, for load and chaos runs."""
