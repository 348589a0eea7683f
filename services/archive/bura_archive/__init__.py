"""The archive: every finished match and the audit log, in SQL."""
