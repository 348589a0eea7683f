"""The feed of changes that other services follow."""
