"""OpenID Connect: asking a provider who a player is."""
