"""Noting who has signed in, and from where. It is written in batches, so no sign-in waits."""

import asyncio
from contextlib import suppress
from ipaddress import ip_address, ip_network

from sqlalchemy import Connection

from bura.v1 import moderation_pb2
from bura.v1.account_pb2 import ACCOUNT_KIND_LOAD_TEST
from bura_players.accounts import links, rows
from bura_players.accounts.account import Account
from bura_players.stats import counts
from bura_players.storage.database import Database
from bura_serving.auth.tokens import Tokens
from bura_serving.refusals import Refused

_MOST_WAITING, _BATCH_SIZE, _DIGESTS_AN_ACCOUNT = 20_000, 200, 4
_MAX_DEVICE_LENGTH = 128
_WRITE_SECONDS = 1


class Visits:
    def __init__(self, database: Database, tokens: Tokens) -> None:
        self._database = database
        self._tokens = tokens
        self._waiting: dict[str, dict[str, int]] = {}

    def note(self, account: Account, address: str, device_id: str) -> None:
        if account.kind == ACCOUNT_KIND_LOAD_TEST or len(self._waiting) >= _MOST_WAITING:
            return
        used = self._waiting.setdefault(account.id, {})
        for kind, text in (
            (moderation_pb2.LINK_KIND_NETWORK, _network_of(address)),
            (moderation_pb2.LINK_KIND_DEVICE, device_id[:_MAX_DEVICE_LENGTH]),
        ):
            if text and len(used) < _DIGESTS_AN_ACCOUNT:
                used[self._tokens.keyed_digests(f"links {kind}", text)[0][:12].hex()] = kind

    async def keep_writing(self) -> None:
        while True:
            await asyncio.sleep(_WRITE_SECONDS)
            with suppress(Refused):
                while ids := list(self._waiting)[:_BATCH_SIZE]:
                    await self._database.write(_write, {e: self._waiting.pop(e) for e in ids})


def _write(connection: Connection, used: dict[str, dict[str, int]]) -> None:
    found = rows.profiles(connection, used)  # Some may have been deleted meanwhile.
    links.note(connection, {account_id: used[account_id] for account_id in found})
    counts.note_active(connection, {each.id: each.created_ms for each in found.values()})


def _network_of(address: str) -> str:
    with suppress(ValueError):
        if ip_address(address).version == 6:
            return str(ip_network((address, 64), strict=False))
    return address
