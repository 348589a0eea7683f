"""The most CPU that one call of each public RPC can take: python -m benchmarks.worst_cpu."""
