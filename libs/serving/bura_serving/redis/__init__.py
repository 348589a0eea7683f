"""A client for Redis, whether standalone, under Sentinel or a Cluster."""
