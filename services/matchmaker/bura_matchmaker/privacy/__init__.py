"""Downloading and erasing all that is kept about an account, in every service."""
