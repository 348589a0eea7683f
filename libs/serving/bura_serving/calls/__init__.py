"""Handling a call: middleware, rate limits, pagination and sanitising text."""
