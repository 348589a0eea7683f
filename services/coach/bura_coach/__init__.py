"""The coach: an engine that judges from one seat's view, its arena, and its service."""
