"""Authentication of callers and between services: tokens, revocations and TLS."""
