"""The WebSockets, and the streams that they carry."""
