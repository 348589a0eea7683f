"""Keeps each table's copy of the blocks among its people up to date, for as long as it has a chat.

A table opens with pairing's copy, which serves while the players service is away. It is read again
before each message, before a seat is sent earlier ones, and when the feed tells of a change.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from bura.internal.v1 import directory_pb2, directory_pb2_grpc
from bura.internal.v1.feed_pb2 import ListChangesResponse
from bura_serving.auth.peers import Peer
from bura_serving.redis.store_watch import StoreWatch
from bura_serving.refusals import Refused, players_unavailable
from bura_serving.runtime.tasks import Tasks
from bura_table.domain.chat import mute_bit
from bura_table.domain.setup import Setup
from bura_table.storage.keys import table_keys
from bura_table.storage.table_options import TableOptions

_TIMEOUT_SECONDS = 1


class Blocks:
    def __init__(
        self, players: Peer, options: TableOptions, watch: StoreWatch, tasks: Tasks
    ) -> None:
        self._watch = watch
        self._players = players
        self._directory = directory_pb2_grpc.DirectoryServiceStub(players.channel)
        self._options = options
        self._tasks = tasks
        self._followed: dict[str, list[Setup]] = {}
        """By account, the table of each of its streams on this replica."""
        self._is_away = False

    @contextmanager
    def following(self, account_id: str, setup: Setup) -> Iterator[None]:
        """Meanwhile, whom this account blocks or unblocks at that table is shown to it."""
        followed = self._followed.setdefault(account_id, [])
        followed.append(setup)
        try:
            yield
        finally:
            followed.remove(setup)
            if not followed:
                del self._followed[account_id]

    async def read(self, page: ListChangesResponse) -> None:
        """A reader of the feed."""
        self._is_away = False
        changed = {
            setup.table_id: setup
            for change in page.changes
            for block in (change.blocked, change.unblocked)
            for setup in self._followed.get(block.account_id, ())
            if block.other_id in setup.account_ids
        }
        for setup in changed.values():
            self._tasks.start(self.refresh(setup))

    async def refresh(self, setup: Setup) -> None:
        """After one failure nobody waits for the players service, until the feed answers."""
        if self._is_away or not self._watch.is_own_store or len(setup.account_ids) < 2:
            return
        request = directory_pb2.ReadBlocksRequest(account_ids=setup.account_ids)
        try:
            found = await self._players.call(
                self._directory.ReadBlocks, request, _TIMEOUT_SECONDS, players_unavailable
            )
        except Refused:
            self._is_away = True
            return
        seats = [player.account_id for player in setup.players]
        blocks = sum(
            mute_bit(seats.index(each.account_id), seats.index(each.other_id))
            for each in found.blocks
        )
        await self._options.set_blocks(table_keys(setup.table_id), blocks)
