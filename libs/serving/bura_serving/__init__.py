"""Being a service: starting, draining, settings, tokens, errors, limits and reaching Redis."""
