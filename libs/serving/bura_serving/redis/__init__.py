"""Reaching Redis, whether it is one server, under Sentinel or a Cluster."""
