"""How a command gives up."""


class Failure(Exception):
    """Printed as one line, with no traceback. The exit status is 1."""
