"""Giving several commands the same flags."""

import inspect
from collections.abc import Callable
from typing import Any, get_type_hints


def with_flags_of(inner: Callable[..., Any], outer: Callable[..., None]) -> Callable[..., None]:
    """Makes a command of `outer`, whose last parameter takes all of `inner`'s but the first."""
    parameters = [
        *list(inspect.signature(inner).parameters.values())[1:],
        *list(inspect.signature(outer).parameters.values())[:-1],
    ]
    return _signed(outer, parameters, inner)


def with_flags_from(group: type[Any], inner: Callable[..., None]) -> Callable[..., None]:
    """Makes a command of `inner`, whose first parameter is `group`: a NamedTuple of more flags."""

    def command(**given: Any) -> None:
        inner(group(*map(given.pop, group._fields)), **given)

    hints = get_type_hints(group, include_extras=True)
    grouped = inspect.signature(group).parameters.values()
    own = list(inspect.signature(inner).parameters.values())[1:]
    flags = [*own, *(each.replace(annotation=hints[each.name]) for each in grouped)]
    return _signed(command, flags, inner)


def _signed(
    command: Callable[..., None], parameters: list[inspect.Parameter], like: Callable[..., Any]
) -> Callable[..., None]:
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    command.__name__ = like.__name__
    command.__doc__ = like.__doc__
    return command
