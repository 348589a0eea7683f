"""Tables' event logs, deadlines, chat and reports in Redis."""
