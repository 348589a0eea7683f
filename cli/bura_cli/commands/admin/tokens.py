"""An operator's credential."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from bura_cli.failure import Failure
from bura_cli.hosting.data_folder import (
    data_folder,
    stored_secret,
)
from bura_cli.options.choices import DataOption
from bura_cli.options.setting_flags import read_settings
from bura_cli.session.sign_ins import own_name
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.settings import SecretSettings

SecretOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_SECRET", help="The service's secret. Default: the one in the data folder."
    ),
]


class TokenRole(Enum):
    OPERATOR = Role.OPERATOR.value
    LOAD_TESTER = Role.LOAD_TESTER.value
    BACKEND = Role.BACKEND.value


def token(
    role: Annotated[
        TokenRole,
        typer.Option(
            case_sensitive=False,
            help="A load tester can only pass the sign-up limit, and a backend only sign in its "
            "own users.",
        ),
    ] = TokenRole.OPERATOR,
    name: Annotated[
        str,
        typer.Option(help="Whose it is. Backends of one name share their users. Default: yours."),
    ] = "",
    hours: Annotated[float, typer.Option(min=0.01, max=8760, help="How long it lasts.")] = 12,
    secret: SecretOption = None,
    data: DataOption = None,
) -> None:
    """Make an operator's credential from the secret. It needs no server."""
    if role is TokenRole.BACKEND and not name.strip():
        raise Failure("Give the backend a --name. Its later credentials need the same one.")
    print(make_token(Role(role.value), hours, secret, data, name.strip()))


def make_token(
    role: Role, hours: float, secret: str | None, data: Path | None, name: str = ""
) -> str:
    if not secret and (data_folder(data) / "secret").is_file():
        secret = stored_secret(data_folder(data))
    if not secret:
        raise Failure(
            "Set BURA_SECRET to the service's secret, or give its data folder with --data."
        )
    checked = read_settings(SecretSettings, {"secret": secret}).secret.get_secret_value()
    return Tokens(checked).issue(Identity(role, name or own_name()), hours * 3600)
