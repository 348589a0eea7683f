"""What every service needs: a gRPC server, settings, authentication, limits and a Redis client."""
