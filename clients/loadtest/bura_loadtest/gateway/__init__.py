"""Reaching the services through the gateway, as a browser does."""
