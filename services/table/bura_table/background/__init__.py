"""Work that no call asks for: computers' moves, timeouts, archiving and the outbox."""
