"""Sign-ins saved on this machine, so that a player is the same player next time."""

import getpass
import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from itertools import count
from pathlib import Path

from bura.v1 import account_pb2
from bura_cli.failure import Failure
from bura_cli.hosting.data_folder import try_lock, write_privately
from bura_client import BuraError, Client

FORMAT = 1


@asynccontextmanager
async def signed_in(
    client: Client, data: Path, server: str, name: str, password: str = "", register: bool = False
) -> AsyncIterator[account_pb2.Account]:
    """A second terminal under the same name is a second guest, so that the two can play."""
    folder = data / "sign-ins"
    digest = hashlib.sha256(f"{server} {name}".encode()).hexdigest()[:16]
    with ExitStack() as exits:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for number in count(1):
                path = folder / f"{digest}-{number}.json"
                if try_lock(exits.enter_context(path.with_suffix(".lock").open("a"))):
                    break
        except OSError as error:
            raise Failure(f"Cannot keep sign-ins in {folder}: {error.strerror}.") from None
        if password and not register:
            account = await client.sign_in(name, password)
        else:
            account = await _resume(client, path) or await client.sign_in_as_guest(name)
        if register:
            account = await client.register(name, password)
        saved = {
            "format": FORMAT,
            "server": server,
            "refresh_token": client.credentials.refresh_token,
        }
        write_privately(path, json.dumps(saved) + "\n")
        yield account


async def _resume(client: Client, path: Path) -> account_pb2.Account | None:
    if not (token := _saved_token(path)):
        return None
    try:
        return await client.sign_in_with_token(token)
    except BuraError as error:
        if error.reason != "REFRESH_TOKEN_INVALID":
            raise
    print("Your saved sign-in has ended, so you are a new guest. With a password, use --sign-in.")
    return None


def _saved_token(path: Path) -> str | None:
    try:
        return str(json.loads(path.read_bytes())["refresh_token"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError, TypeError):
        raise Failure(
            f"The saved sign-in {path} is unreadable. Delete it to start afresh."
        ) from None


def own_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "Guest"
