"""Finished matches: keeping them, histories, the stream of results, and webhooks."""
