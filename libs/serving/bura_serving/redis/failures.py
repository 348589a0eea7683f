"""Telling a fault in one of our scripts from a Redis that cannot serve."""

from redis.exceptions import ResponseError

# A command inside a script can meet these too, and they are then reported as the script's errors.
_UNAVAILABLE = (
    "MISCONF",
    "NOREPLICAS",
    "non local key",
    "cluster is down",
    "rehashing of the slot",
)


class ScriptFailed(Exception):
    """A bug, or data that no release wrote. Redis is there, and a retry would not help."""


def is_script_error(error: Exception) -> bool:
    """redis-py has a subclass for each of the other errors that pass, such as a full memory."""
    text = str(error)
    is_ours = type(error) is ResponseError and "user_script" in text
    return is_ours and not any(words in text for words in _UNAVAILABLE)
