"""Does what falls due: computers' moves, timeouts and delivering results."""
