"""Who players are."""
