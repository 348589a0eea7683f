"""Gives a command a flag and a BURA_* variable for each field of some settings."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

import typer
from pydantic import SecretStr, ValidationError

from bura_cli.failure import Failure
from bura_serving.settings import Settings

Command = TypeVar("Command", bound=Callable[..., None])
Kind = TypeVar("Kind", bound=Settings)

_ALIASES = {"redis_url": ["--redis"]}
_PLACEHOLDERS = {int: "N", int | None: "N", float: "NUMBER", float | None: "NUMBER"}


def with_settings(*kinds: type[Settings], **shown_defaults: str) -> Callable[[Command], Command]:
    """The command takes `**given`, and passes it to `read_settings`."""

    def add_flags(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        parameters = [each for each in own if each.kind is not each.VAR_KEYWORD]
        for name, field in {n: f for kind in kinds for n, f in kind.model_fields.items()}.items():
            usual = field.default
            usual = usual.get_secret_value() if isinstance(usual, SecretStr) else usual
            default = shown_defaults.get(
                name, "" if field.is_required() or usual in (None, ()) else usual
            )
            option = typer.Option(
                _flag(name),
                *_ALIASES.get(name, []),
                envvar=_variable(name),
                metavar=_PLACEHOLDERS.get(field.annotation, "TEXT"),  # type: ignore[arg-type]
                help=f"{field.description}" + (f" Default: {default}." if default != "" else ""),
            )
            annotation = Annotated[str | None, option]
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(name, kind, default=None, annotation=annotation))
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return add_flags


def read_settings(kind: type[Kind], given: Mapping[str, Any], **defaults: Any) -> Kind:
    values = {name: value for name, value in given.items() if value not in (None, "")}
    try:
        return kind.model_validate(defaults | values)
    except ValidationError as errors:
        error = errors.errors()[0]
    name = str(error["loc"][0])
    setting = f"{_variable(name)} ({_flag(name)})"
    part = "".join(f"{each}: " for each in error["loc"][1:] if isinstance(each, str))
    if error["type"] == "missing" and not part:
        raise Failure(f"Set {setting}. {kind.model_fields[name].description}")
    problem = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    raise Failure(f"{setting} is wrong: {part}{problem}.")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _variable(name: str) -> str:
    return f"BURA_{name.upper()}"
