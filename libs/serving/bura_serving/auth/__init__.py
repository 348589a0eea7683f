"""Who is calling, and proving it to other services: tokens, revocations and TLS."""
