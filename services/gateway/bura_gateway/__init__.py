"""The public API over HTTP, by the Connect protocol, and the web table."""
