"""A seat at a table, which outlives its connections."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

import grpc

from bura.v1 import game_pb2, table_pb2, table_pb2_grpc
from bura_client.errors import BuraError, from_refusal, unreachable
from bura_client.link import CALL_SECONDS, SILENCE_SECONDS, Link
from bura_client.notation import parse_move

_MAX_UNREAD = 1000
_TRIES_ON_STREAMS = 3
_OPENING_SECONDS = 30.0
"""After a restart the server queues new streams, and a retry would go to the back."""
_RECONNECT_STORM_SECONDS = 60.0
"""For this long after it has resumed, a slow answer more likely means overload than a fault."""
_RESIGN_AFTER_SECONDS = 900.0
"""Longer than a claim takes, which by default is ten minutes at most."""
_CLAIM_CHECK_SECONDS = 1.0


def view_in(update: table_pb2.Update) -> game_pb2.View | None:
    if update.HasField("event"):
        return update.event.view
    return update.snapshot.view if update.HasField("snapshot") else None


class Table:
    """Iterate over it for each view in turn, or over `updates()` to see what happened as well."""

    def __init__(
        self, link: Link, table_id: str, client_seed: bytes | None = None, spectate: bool = False
    ) -> None:
        self.id = table_id
        self.client_seed = secrets.token_bytes(16) if client_seed is None else client_seed
        self.info = table_pb2.Table()
        self.view = game_pb2.View()
        """The last view that iteration gave out."""
        self.presence = table_pb2.Presence()
        """The latest that has arrived. It has no seats until the first has."""
        self.is_connected = False
        self.reconnections = 0
        """Tries at resuming, whether or not they worked."""
        self.streams_opened = 0
        """Those that have answered, the first one included."""
        self._link = link
        self._spectate = spectate
        self._chat_after = 0
        self._stub = link.table.stub(table_pb2_grpc.TableServiceStub)
        self._position: game_pb2.Position | None = None
        self._unread: asyncio.Queue[table_pb2.Update | None] = asyncio.Queue(_MAX_UNREAD)
        self._answers: dict[str, asyncio.Future[table_pb2.PlayResponse | None]] = {}
        self._stream: Any = None
        self._writing = asyncio.Lock()
        self._has_opened = asyncio.Event()
        self._is_settled = asyncio.Event()
        """Clear while a stream is being opened."""
        self._failure: BuraError | None = None
        self._storm_until = 0.0
        self._presence_at = 0.0
        self._quiet_since = time.monotonic()
        self.follower = asyncio.create_task(self._follow())

    @property
    def seat(self) -> int:
        return self.view.seat

    async def opened(self) -> "Table":
        await self._has_opened.wait()
        if self._failure:
            raise self._failure
        return self

    async def __aiter__(self) -> AsyncIterator[game_pb2.View]:
        async for update in self.updates():
            if view := view_in(update):
                yield view

    async def updates(self) -> AsyncIterator[table_pb2.Update]:
        """Each update but heartbeats, once and in order, until the match is over."""
        while not (self.follower.done() and self._unread.empty()):
            if update := await self._unread.get():
                self.view = view_in(update) or self.view
                yield update
        if self._failure:
            raise self._failure

    async def play(
        self,
        move: game_pb2.Move | str,
        view: game_pb2.View | None = None,
        *,
        request_id: str | None = None,
    ) -> game_pb2.Position:
        """Makes a move chosen from `view`, by default the last one given out.

        Once it returns the move is stored, exactly once, however many connections that took.
        """
        request = table_pb2.MakeMoveRequest(
            table_id=self.id,
            request_id=request_id or secrets.token_urlsafe(12),
            expected_position=(view or self.view).position,
            move=parse_move(move) if isinstance(move, str) else move,
        )
        answer = None
        for _ in range(_TRIES_ON_STREAMS if self._link.table.is_duplex else 0):
            answer = answer or await self._ask_on_stream(request)
        if answer and answer.HasField("accepted"):
            return answer.accepted.position
        if answer:
            await self._link.backoff().wait_or_raise(from_refusal(answer.refusal))
        return (await self._link.call(self._link.table, self._stub.MakeMove, request)).position

    async def resign(self) -> game_pb2.MatchResult:
        request = table_pb2.ResignRequest(table_id=self.id)
        return (await self._link.call(self._link.table, self._stub.Resign, request)).result

    def claim_in(self, seat: int) -> float | None:
        """Seconds until the match can be claimed against that seat, which may be this one.

        None unless it is that player's turn, and they have gone or have long made no move.
        """
        if not self.presence.seats or not self.presence.seats[seat].HasField("claim_in_ms"):
            return None
        claim_at = self._presence_at + self.presence.seats[seat].claim_in_ms / 1000
        return max(0, claim_at - time.monotonic())

    async def claim_win(self) -> game_pb2.MatchResult:
        """Against an opponent whose `claim_in` has reached 0."""
        request = table_pb2.ClaimWinRequest(table_id=self.id)
        return (await self._link.call(self._link.table, self._stub.ClaimWin, request)).result

    async def end_if_abandoned(self, resign_after: float = _RESIGN_AFTER_SECONDS) -> None:
        """For a bot, to run beside its play until the match is over.

        It claims the match as soon as it can. Where there is no clock and nobody to claim against,
        as when a partner has gone, it resigns after `resign_after` seconds without a move.
        """
        while not self.follower.done():
            opponents = range(1 - self.seat % 2, len(self.presence.seats), 2)
            waits = [wait for seat in opponents if (wait := self.claim_in(seat)) is not None]
            is_stuck = self.is_connected and time.monotonic() - self._quiet_since > resign_after
            with suppress(BuraError):  # They came back, or the match ended first.
                if 0 in waits:
                    await self.claim_win()
                elif is_stuck and not waits and not self.info.HasField("clock"):
                    await self.resign()
            await asyncio.wait([self.follower], timeout=_CLAIM_CHECK_SECONDS)

    async def reclaim_seat(self) -> None:
        request = table_pb2.ReclaimSeatRequest(table_id=self.id)
        await self._link.call(self._link.table, self._stub.ReclaimSeat, request)

    async def say(self, text: str) -> None:
        """To every seat. It comes back among the `updates()`, as others' messages do."""
        request = table_pb2.SendChatRequest(
            table_id=self.id, text=text, request_id=secrets.token_urlsafe(12)
        )
        await self._link.call(self._link.table, self._stub.SendChat, request)

    async def mute(self, seat: int, muted: bool = True) -> None:
        request = table_pb2.MuteSeatRequest(table_id=self.id, seat=seat, muted=muted)
        await self._link.call(self._link.table, self._stub.MuteSeat, request)

    async def report(self, seat: int, note: str = "") -> None:
        request = table_pb2.ReportSeatRequest(table_id=self.id, seat=seat, note=note)
        await self._link.call(self._link.table, self._stub.ReportSeat, request)

    def reconnect(self) -> None:
        """Drops the stream and resumes on a new one, as after a change of network."""
        if self._stream:
            self._stream.cancel()

    async def close(self) -> None:
        """Stops following the table. The match goes on, and `Client.join` returns to it."""
        self.follower.cancel()
        await asyncio.wait([self.follower])

    async def _ask_on_stream(
        self, request: table_pb2.MakeMoveRequest
    ) -> table_pb2.PlayResponse | None:
        # After a restart, unary calls from every client would only delay their streams.
        await self._is_settled.wait()
        if not self.is_connected:
            return None
        stream, answer = self._stream, asyncio.get_running_loop().create_future()
        self._answers[request.request_id] = answer
        may_be_storm = time.monotonic() < self._storm_until
        try:
            async with asyncio.timeout(_OPENING_SECONDS if may_be_storm else CALL_SECONDS):
                async with self._writing:
                    await _write(stream, table_pb2.PlayRequest(move=request))
                return await answer  # type: ignore[no-any-return]
        except TimeoutError:
            stream.cancel()  # Its replica may be stuck: resume on another.
            return None
        finally:
            del self._answers[request.request_id]

    async def _follow(self) -> None:
        backoff = self._link.backoff()

        def on_progress() -> None:
            nonlocal backoff
            backoff = self._link.backoff()  # A new one, since this may be the first contact.

        try:
            while True:
                try:
                    return await self._follow_one_stream(on_progress)
                except BuraError as error:
                    # Our own lost stream may still be counted against the limit for a moment.
                    error.is_passing |= error.reason == "TOO_MANY_STREAMS" and bool(self._position)
                    await self._link.recover_from(error, backoff)
                    self.reconnections += 1
                    self._storm_until = time.monotonic() + _RECONNECT_STORM_SECONDS
        except BuraError as error:
            self._failure = error
        finally:
            self._has_opened.set()
            self._is_settled.set()
            with suppress(asyncio.QueueFull):
                self._unread.put_nowait(None)

    async def _follow_one_stream(self, on_progress: Callable[[], None]) -> None:
        subscription = table_pb2.Subscription(
            table_id=self.id,
            resume_from=self._position,
            client_seed=self.client_seed,
            spectate=self._spectate,
            chat_after=self._chat_after,
        )
        is_duplex, metadata = self._link.table.is_duplex, self._link.metadata
        stream: Any
        if is_duplex:
            stream = self._stream = self._stub.Play(metadata=metadata)
        else:
            request = table_pb2.WatchTableRequest(subscription=subscription)
            stream = self._stream = self._stub.WatchTable(request, metadata=metadata)
        silence = _OPENING_SECONDS
        try:
            if is_duplex:
                await self._subscribe(stream, subscription)
            while response := await self._link.read(self._link.table, stream, silence):
                silence = SILENCE_SECONDS
                if not self.is_connected:
                    self.streams_opened += 1
                    self._quiet_since = time.monotonic()  # An outage is nobody's absence.
                self.is_connected = True
                self._is_settled.set()
                if response.HasField("update"):
                    if not response.update.HasField("presence"):
                        on_progress()
                    await self._on_update(response.update)
                if is_duplex and (outcome := response.WhichOneof("outcome")):
                    self._answer(getattr(response, outcome).request_id, response)
                if is_duplex and _is_last(response):
                    async with self._writing:
                        await _write(stream, None)
        finally:
            self.is_connected = False
            self._is_settled.clear()
            stream.cancel()
            for request_id in self._answers:
                self._answer(request_id, None)

    async def _subscribe(self, stream: Any, subscription: table_pb2.Subscription) -> None:
        try:
            async with asyncio.timeout(_OPENING_SECONDS):
                await _write(stream, table_pb2.PlayRequest(subscribe=subscription))
        except TimeoutError:
            raise unreachable(f"Cannot reach {self._link.table.address}.") from None

    async def _on_update(self, update: table_pb2.Update) -> None:
        if view := view_in(update):
            self._position, self._quiet_since = view.position, time.monotonic()
        if update.HasField("presence"):
            self.presence, self._presence_at = update.presence, time.monotonic()
        if update.HasField("chat"):
            self._chat_after = update.chat.number
        if update.HasField("snapshot") and not self._has_opened.is_set():
            self.info, self.view = update.snapshot.table, update.snapshot.view
            self._has_opened.set()
        if not update.HasField("heartbeat"):
            await self._unread.put(update)

    def _answer(self, request_id: str, response: table_pb2.PlayResponse | None) -> None:
        if (answer := self._answers.get(request_id)) and not answer.done():
            answer.set_result(response)


def _is_last(response: table_pb2.PlayResponse) -> bool:
    """Some proxies pass a stream's status on only once the caller has closed its own half."""
    if response.HasField("refusal") and not response.refusal.request_id:
        return True
    view = view_in(response.update)
    return bool(view and view.HasField("match_result"))


async def _write(stream: Any, request: table_pb2.PlayRequest | None) -> None:
    """None closes our half. If the stream has failed, whoever reads it will find out why."""
    try:
        await (stream.done_writing() if request is None else stream.write(request))
    except (grpc.RpcError, asyncio.InvalidStateError, grpc.aio.InternalError):
        return
    except asyncio.CancelledError:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
