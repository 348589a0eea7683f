"""The error with which a command fails."""


class Failure(Exception):
    """Printed as one line, with no traceback. The exit status is 1."""
