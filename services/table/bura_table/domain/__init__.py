"""The event log, the state folded from it, and the decisions that extend it. Pure."""
