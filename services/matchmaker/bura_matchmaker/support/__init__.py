"""What operators use: finding players, acting on them, and the audit log."""
