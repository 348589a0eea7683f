"""Giving several commands the same flags."""

import inspect
from collections.abc import Callable
from typing import Any


def with_flags_of(inner: Callable[..., Any], outer: Callable[..., None]) -> Callable[..., None]:
    """Makes a command of `outer`, whose last parameter takes all of `inner`'s but the first."""
    parameters = [
        *list(inspect.signature(inner).parameters.values())[1:],
        *list(inspect.signature(outer).parameters.values())[:-1],
    ]
    outer.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    outer.__annotations__ = {each.name: each.annotation for each in parameters}
    outer.__name__ = inner.__name__
    outer.__doc__ = inner.__doc__
    return outer
