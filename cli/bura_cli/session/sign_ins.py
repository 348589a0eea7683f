"""Sign-ins saved on this machine, so that a player is the same player next time."""

import getpass
import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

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


@dataclass
class SavedSignIn:
    """What one file holds."""

    server: str
    tokens: list[str] = field(default_factory=list)
    """Refresh tokens, the latest first."""
    credentials: account_pb2.Credentials = field(default_factory=account_pb2.Credentials)
    """The latest token's. With `table_id`, they lead back to a seat while accounts are away."""
    table_id: str = ""
    """The last table shown, until its match is seen to end."""


class SignIn:
    def __init__(self, client: Client, path: Path, saved: SavedSignIn) -> None:
        self.account = client.credentials.account
        is_same = saved.credentials.account.id == self.account.id
        self.last_table_id = saved.table_id if is_same else ""
        self.is_renewed = client.credentials != saved.credentials
        """False while accounts are away."""
        self._client = client
        self._path = path
        self._server = saved.server
        # A token begins with its account's id. An older one would undo the end of this sign-in.
        earlier = [each for each in saved.tokens if not each.startswith(f"{self.account.id}.")]
        self._earlier_tokens = earlier[:_MAX_EARLIER]

    def note_table(self, table_id: str) -> None:
        """Saves the access token too: a table takes only one that was valid after it opened."""
        self.last_table_id = table_id
        self.save()

    def save(self) -> None:
        saved = {
            "format": FORMAT,
            "server": self._server,
            "refresh_token": self._client.credentials.refresh_token,
            "earlier_tokens": self._earlier_tokens,
            "credentials": MessageToDict(self._client.credentials),
            "table_id": self.last_table_id,
        }
        write_privately(self._path, json.dumps(saved) + "\n")


@asynccontextmanager
async def signed_in(
    client: Client, data: Path, server: str, name: str, password: str = "", register: bool = False
) -> AsyncIterator[SignIn]:
    """A second terminal under the same name is a second guest, so that the two can play.

    A token that the server does not know is kept, and tried again whenever its successor fails too:
    the server may have lost its data, and a token is a guest's only way back after the restore.
    """
    with ExitStack() as exits:
        try:
            for number in count(1):
                path = path_of(data, server, name, number)
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if try_lock(exits.enter_context(path.with_suffix(".lock").open("a"))):
                    break
        except OSError as error:
            raise Failure(f"Cannot keep sign-ins in {path.parent}: {error.strerror}.") from None
        saved = SavedSignIn(server)
        if password and not register:
            with suppress(Failure):  # A password replaces a file that is unreadable.
                saved = _read(path, server)
            await client.sign_in(name, password)
        elif not await _resume(client, saved := _read(path, server)):
            if saved.tokens:
                print(_UNKNOWN_SIGN_IN)
            await client.sign_in_as_guest(name)
        if register:
            await client.register(name, password)
        sign_in = SignIn(client, path, saved)
        sign_in.save()
        yield sign_in


def show_recovery_code(code: str) -> None:
    print(f"Your recovery code is {plain(code)}")
    print("Keep it safe: it is shown only now. If you forget your password, use bura recover.")


async def resume_saved(client: Client, data: Path, server: str, name: str) -> None:
    """As the first terminal under that name. It makes no guest, and saves nothing."""
    if not await _resume(client, _read(path_of(data, server, name, 1), server)):
        raise Failure(
            f"This machine is not signed in there as {name}. Give --name, or use --sign-in."
        )


def path_of(data: Path, server: str, name: str, holder: int | str) -> Path:
    """`holder` is a terminal's number, or "bot"."""
    digest = hashlib.sha256(f"{server} {name}".encode()).hexdigest()[:16]
    return data / "sign-ins" / f"{digest}-{holder}.json"


async def _resume(client: Client, saved: SavedSignIn) -> account_pb2.Account | None:
    for token in saved.tokens:
        try:
            if saved.credentials.refresh_token == token:
                return await client.sign_in_with_credentials(saved.credentials)
            return await client.sign_in_with_token(token)
        except BuraError as error:
            if error.reason != "REFRESH_TOKEN_INVALID":
                raise
    return None


def _read(path: Path, server: str) -> SavedSignIn:
    try:
        saved = json.loads(path.read_bytes())
        tokens = list(map(str, [saved["refresh_token"], *saved.get("earlier_tokens", [])]))
        credentials = ParseDict(
            saved.get("credentials", {}), account_pb2.Credentials(), ignore_unknown_fields=True
        )
        return SavedSignIn(server, tokens, credentials, str(saved.get("table_id", "")))
    except FileNotFoundError:
        return SavedSignIn(server)
    except (OSError, ValueError, KeyError, TypeError, ParseError):
        raise Failure(
            f"The saved sign-in {path} is unreadable. Delete it to start afresh."
        ) from None


def own_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "Guest"
