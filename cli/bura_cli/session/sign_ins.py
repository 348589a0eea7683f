"""Sign-ins saved on this machine, so that a player is the same player next time."""

import getpass
import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from itertools import count
from pathlib import Path

from bura.v1 import account_pb2
from bura_cli.failure import Failure
from bura_cli.hosting.data_folder import try_lock, write_privately
from bura_client import BuraError, Client
from bura_terminal.drawing import plain

FORMAT = 1

_MAX_EARLIER = 32
_UNKNOWN_SIGN_IN = (
    "Your saved sign-in has ended, so you are a new guest. With a password, use --sign-in. "
    "If the server has lost its data, you get your old account back once that is restored."
)


@asynccontextmanager
async def signed_in(
    client: Client, data: Path, server: str, name: str, password: str = "", register: bool = False
) -> AsyncIterator[account_pb2.Account]:
    """A second terminal under the same name is a second guest, so that the two can play.

    A token that the server does not know is kept, and tried again whenever its successor fails too:
    the server may have lost its data, and a token is a guest's only way back after the restore.
    """
    with ExitStack() as exits:
        try:
            for number in count(1):
                path = _path_of(data, server, name, number)
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if try_lock(exits.enter_context(path.with_suffix(".lock").open("a"))):
                    break
        except OSError as error:
            raise Failure(f"Cannot keep sign-ins in {path.parent}: {error.strerror}.") from None
        tokens: list[str] = []
        if password and not register:
            with suppress(Failure):  # A password replaces a file that is unreadable.
                tokens = _saved_tokens(path)
            account = await client.sign_in(name, password)
        elif resumed := await _resume(client, tokens := _saved_tokens(path)):
            account = resumed
        else:
            if tokens:
                print(_UNKNOWN_SIGN_IN)
            account = await client.sign_in_as_guest(name)
        # A token begins with its account's id. An older one would undo the end of this sign-in.
        tokens = [each for each in tokens if not each.startswith(f"{account.id}.")]
        if register:
            account = await client.register(name, password)
        saved = {
            "format": FORMAT,
            "server": server,
            "refresh_token": client.credentials.refresh_token,
            "earlier_tokens": tokens[:_MAX_EARLIER],
        }
        write_privately(path, json.dumps(saved) + "\n")
        yield account


def show_recovery_code(code: str) -> None:
    print(f"Your recovery code is {plain(code)}")
    print("Keep it safe: it is shown only now. If you forget your password, use bura recover.")


async def resume_saved(client: Client, data: Path, server: str, name: str) -> None:
    """As the first terminal under that name. It makes no guest, and saves nothing."""
    if not await _resume(client, _saved_tokens(_path_of(data, server, name, 1))):
        raise Failure(
            f"This machine is not signed in there as {name}. Give --name, or use --sign-in."
        )


def _path_of(data: Path, server: str, name: str, number: int) -> Path:
    digest = hashlib.sha256(f"{server} {name}".encode()).hexdigest()[:16]
    return data / "sign-ins" / f"{digest}-{number}.json"


async def _resume(client: Client, tokens: list[str]) -> account_pb2.Account | None:
    for token in tokens:
        try:
            return await client.sign_in_with_token(token)
        except BuraError as error:
            if error.reason != "REFRESH_TOKEN_INVALID":
                raise
    return None


def _saved_tokens(path: Path) -> list[str]:
    """The latest first."""
    try:
        saved = json.loads(path.read_bytes())
        return list(map(str, [saved["refresh_token"], *saved.get("earlier_tokens", [])]))
    except FileNotFoundError:
        return []
    except (OSError, ValueError, KeyError, TypeError):
        raise Failure(
            f"The saved sign-in {path} is unreadable. Delete it to start afresh."
        ) from None


def own_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "Guest"
