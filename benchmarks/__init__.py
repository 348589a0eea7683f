"""Benchmarks. docs/figures.md has their results."""

import os

# As the bura command does, before gRPC is imported.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
