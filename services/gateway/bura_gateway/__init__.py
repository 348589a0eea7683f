"""The public API over HTTP, by WebSocket, Connect and gRPC-Web, and the web table."""
