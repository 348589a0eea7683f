"""Judging positions. No gRPC here, and nothing but one seat's view comes in."""
