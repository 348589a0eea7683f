"""The matches that a bot is playing or has promised to, which follow from its account's stream."""

import asyncio
import time
from contextlib import aclosing, suppress

from bura.v1 import invitation_pb2, lobby_pb2, tournament_pb2
from bura_cli.bot.log import log
from bura_cli.bot.playing import play_match
from bura_cli.bot.policy import others_among
from bura_cli.bot.pool import Pool
from bura_client import BuraError, Client

_TICK_SECONDS = 1
_RETRY_SECONDS = 5
_STREAM_LAG_SECONDS = 2
_LINGER_SECONDS = 120
"""Longer than the account's state may go on showing a match that is over."""
_EARLY_SECONDS = 120
_OPEN = (tournament_pb2.TOURNAMENT_STATE_UPCOMING, tournament_pb2.TOURNAMENT_STATE_RUNNING)


def is_due(tournament: tournament_pb2.Tournament) -> bool:
    """Whether it is pairing players, or is about to."""
    starts_at = tournament.options.starts_at.seconds
    return tournament.state in _OPEN and starts_at < time.time() + _EARLY_SECONDS


class Commitments:
    def __init__(self, client: Client, pool: Pool, tasks: asyncio.TaskGroup) -> None:
        self.own_id = client.credentials.account.id
        self.state = lobby_pb2.AccountState()
        self.playing: dict[str, set[str]] = {}
        """By table, the other players' ids."""
        self._client, self._pool, self._tasks = client, pool, tasks
        self._left_until: dict[str, float] = {}
        self._answered: dict[str, tuple[invitation_pb2.Invitation, float]] = {}
        """By code, what a call said of an invitation, and until when that outranks the stream."""
        self._changed = asyncio.Event()

    async def follow_account(self, is_online: asyncio.Event) -> None:
        """Each state is whole, so after a restart the bot finds its matches and plays on."""
        async with aclosing(self._client.watch_account()) as states:
            async for self.state in states:
                is_online.set()
                self._take_seats()
                self._note_change()

    async def keep_seats(self) -> None:
        """Returns to a table that failed, for as long as the account's state lists it."""
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self._take_seats()

    async def change(self) -> None:
        """Waits for one, or for a second."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_TICK_SECONDS):
                await self._changed.wait()

    def taken(self) -> list[set[str]]:
        """The other players at each table, in play or kept for a tournament or an invitation."""
        waiting = [set[str]() for each in self.due_entries() if each.table_id not in self.playing]
        return [*self.playing.values(), *waiting, *map(self.others_in, self.accepted())]

    def entries(self) -> list[tournament_pb2.AccountTournament]:
        """The tournaments in which the bot is not paused."""
        return [each for each in self.state.tournaments if not self._is_paused(each.entry)]

    def due_entries(self) -> list[tournament_pb2.TournamentEntry]:
        """Those that may be given a table at any moment."""
        return [each.entry for each in self.entries() if is_due(each.tournament)]

    def accepted(self) -> list[invitation_pb2.Invitation]:
        """Those that have yet to start."""
        return [info for info in self._open_invitations() if self._has_joined(info)]

    def offers(self) -> list[invitation_pb2.Invitation]:
        """Challenges and offers of a rematch that await the bot's answer."""
        return [
            info
            for info in self._open_invitations()
            if not self._has_joined(info)
            and any(seat.joined and not seat.player.computer for seat in info.seats)
        ]

    def others_in(self, info: invitation_pb2.Invitation) -> set[str]:
        return set(others_among((seat.player for seat in info.seats), self.own_id))

    def note_invitation(self, info: invitation_pb2.Invitation) -> None:
        """Takes a call's answer, which may be ahead of the stream."""
        self._answered[info.code] = info, time.monotonic() + _STREAM_LAG_SECONDS
        if info.HasField("seating"):
            self.sit_at(info.seating.table_id, self.others_in(info))

    def sit_at(self, table_id: str, others: set[str]) -> None:
        if table_id not in self.playing and table_id not in self._left_until:
            self.playing[table_id] = others
            self._tasks.create_task(self._play(table_id))
            self._note_change()

    def _take_seats(self) -> None:
        now = time.monotonic()
        self._left_until = {key: until for key, until in self._left_until.items() if until > now}
        for each in self.state.tables:
            self.sit_at(each.seating.table_id, set(others_among(each.table.players, self.own_id)))

    async def _play(self, table_id: str) -> None:
        pause = _LINGER_SECONDS
        try:
            await play_match(await self._client.join(table_id), self._pool)
        except BuraError as error:
            log(f"Table {table_id}: {error}")
            pause = _RETRY_SECONDS
        del self.playing[table_id]
        self._left_until[table_id] = time.monotonic() + pause
        self._note_change()

    def _note_change(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _open_invitations(self) -> list[invitation_pb2.Invitation]:
        now, is_open = time.monotonic(), invitation_pb2.INVITATION_STATE_OPEN
        shown = {info.code: info for info in self.state.invitations if info.state == is_open}
        self._answered = {
            code: (info, until)
            for code, (info, until) in self._answered.items()
            if code in shown and until > now and shown[code] != info
        }
        latest = shown | {code: info for code, (info, _) in self._answered.items()}
        return [info for info in latest.values() if info.state == is_open]

    def _has_joined(self, info: invitation_pb2.Invitation) -> bool:
        return any(seat.joined and seat.player.account_id == self.own_id for seat in info.seats)

    def _is_paused(self, entry: tournament_pb2.TournamentEntry) -> bool:
        pauses = zip(entry.players, entry.pauses, strict=False)
        return any(cause for player, cause in pauses if player.account_id == self.own_id)
