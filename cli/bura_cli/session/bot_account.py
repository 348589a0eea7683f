"""A bot's account: registered on its first run, and kept on this machine for the next."""

import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from bura.v1 import account_pb2
from bura_cli.failure import Failure
from bura_cli.files.private_files import open_privately
from bura_cli.hosting.data_folder import try_lock, write_privately
from bura_cli.session.sign_ins import FORMAT, path_of
from bura_client import BuraError, Client


class _SavedBot:
    """One private file. It has a password only if that was made up here."""

    def __init__(self, path: Path, server: str, name: str) -> None:
        self._path, self._heading = path, {"format": FORMAT, "server": server, "name": name}
        try:
            saved = json.loads(path.read_bytes()) if path.exists() else {}
            self.password = str(saved.get("password", ""))
            self.recovery_code = str(saved.get("recovery_code", ""))
            self.credentials = ParseDict(
                saved.get("credentials", {}), account_pb2.Credentials(), ignore_unknown_fields=True
            )
        except (ValueError, AttributeError, TypeError, ParseError):
            raise Failure(f"The bot's saved sign-in {path} is unreadable.") from None

    def save(self) -> None:
        saved = self._heading | {
            "password": self.password,
            "recovery_code": self.recovery_code,
            "credentials": MessageToDict(self.credentials),
        }
        write_privately(self._path, json.dumps(saved, ensure_ascii=False) + "\n")


@asynccontextmanager
async def signed_in_as_bot(
    client: Client, data: Path, server: str, name: str, password: str = "", key: str = ""
) -> AsyncIterator[account_pb2.Account]:
    """A key, which says whose it is, is used as it stands and is not saved."""
    path = path_of(data, server, name.casefold(), "bot")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(path.with_suffix(".lock"), "a", opener=open_privately) as lock:  # noqa: ASYNC230
        if not try_lock(lock):
            raise Failure(f"{name} is already running here. Stop it, or give another --name.")
        if key:
            yield _only_a_bot(await client.sign_in_with_token(key.strip()))
            return
        saved = _SavedBot(path, server, name)
        if not await _resume(client, saved):
            await _sign_in_or_register(client, saved, name, password)
        account = _only_a_bot(client.credentials.account)
        saved.credentials = client.credentials
        saved.recovery_code = client.recovery_code or saved.recovery_code
        saved.save()
        if client.recovery_code:
            print(f"Registered {name} as a bot. Its sign-in is in {path}: keep that file.")
        yield account


async def _resume(client: Client, saved: _SavedBot) -> bool:
    try:
        return bool(
            saved.credentials.refresh_token
            and await client.sign_in_with_credentials(saved.credentials)
        )
    except BuraError as error:
        if error.reason != "REFRESH_TOKEN_INVALID":
            raise
        return False


async def _sign_in_or_register(client: Client, saved: _SavedBot, name: str, password: str) -> None:
    if password := password or saved.password:
        try:
            await client.sign_in(name, password)
            return
        except BuraError as error:
            if error.reason != "WRONG_PASSWORD":
                raise
    else:
        password = saved.password = secrets.token_urlsafe(24)
        saved.save()  # First, or a crash could leave an account that nobody can open.
    try:
        await client.register(name, password, bot=True)
    except BuraError as error:
        if error.reason != "NAME_TAKEN":
            raise
        raise Failure(
            f"The name {name} is taken. Give another --name, or its password in BURA_PASSWORD."
        ) from None


def _only_a_bot(account: account_pb2.Account) -> account_pb2.Account:
    if account.kind != account_pb2.ACCOUNT_KIND_BOT:
        raise Failure("That is a person's account. Give the bot a --name of its own.")
    return account
