"""Players' reports, and the audit log."""
