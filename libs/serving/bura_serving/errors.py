"""Why a service did not start."""


class CannotStart(Exception):
    """Its text is one line for an operator."""
