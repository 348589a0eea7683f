"""Running services and a Redis on this machine, and keeping their data."""
