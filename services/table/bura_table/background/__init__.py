"""Work that no call asks for: computers' moves, timeouts, packing, erasing and the outboxes."""
