"""Staff, reports, sanctions, what players are told, and the audit log."""
