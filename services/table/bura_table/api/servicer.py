"""bura.v1.TableService."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bura.v1 import admin_pb2
from bura.v1 import table_pb2 as api
from bura_serving.auth.revocations import until_facts, until_text
from bura_serving.calls.limits import request_id_or_new
from bura_serving.calls.rpc import Call
from bura_serving.calls.text import clean_text
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.refusals import Reason, Refused, draining
from bura_table.api import costs, streams
from bura_table.api.admission import Admission
from bura_table.api.moves import make_move
from bura_table.domain import decisions
from bura_table.domain.absence import claim_win
from bura_table.domain.chat import MAX_TEXT_LENGTH
from bura_table.domain.setup import Setup
from bura_table.live.blocks import Blocks
from bura_table.live.live_table import LiveTable
from bura_table.live.subscriber import Subscriber
from bura_table.live.tables import Tables
from bura_table.storage.reports import Reports
from bura_table.storage.store import TableStore
from bura_table.storage.table_options import TableOptions
from bura_table.wire import responses
from bura_table.wire.messages import (
    chat_message,
    position_message,
    result_message,
    snapshot_message,
    table_message,
)


class TableServicer:
    def __init__(
        self,
        tables: Tables,
        store: TableStore,
        reports: Reports,
        options: TableOptions,
        blocks: Blocks,
        admission: Admission,
        blocked_words: BlockedWords,
    ) -> None:
        self._blocked_words = blocked_words
        self._blocks = blocks
        self._admission = admission
        self._options = options
        self._tables = tables
        self._store = store
        self._reports = reports
        self._is_draining = False

    def drain(self) -> None:
        self._is_draining = True
        for table in self._tables:
            table.audience.abort_streams(draining())

    async def Play(self, requests: streams.Requests, call: Call) -> AsyncIterator[bytes]:
        subscription = await streams.first_request(requests)
        async with self._subscribed(subscription, call) as (table, subscriber):
            answering = asyncio.create_task(streams.answer_moves(requests, table, subscriber, call))
            try:
                while (item := await costs.next_to_send(subscriber, call)) is not None:
                    if isinstance(item, bytes):
                        yield responses.as_play_response(item) + subscriber.take_outcome()
                    else:
                        yield item.response
            except Refused as refusal:
                # A proxy may hold the status back, and the client should resume at once.
                if refusal.reason in (Reason.DRAINING, Reason.STORAGE_UNAVAILABLE):
                    yield responses.refused(refusal)
                raise
            finally:
                streams.stop_answering(answering, subscriber)

    async def WatchTable(self, request: api.WatchTableRequest, call: Call) -> AsyncIterator[bytes]:
        async with self._subscribed(request.subscription, call) as (_, subscriber):
            while (item := await costs.next_to_send(subscriber, call)) is not None:
                assert isinstance(item, bytes)
                yield responses.as_watch_response(item)

    async def MakeMove(self, request: api.MakeMoveRequest, call: Call) -> api.MakeMoveResponse:
        has_position = bool(request.expected_position.tag)
        async with self._seated(request.table_id, call, has_position) as (table, seat):
            position = position_message(await make_move(table, seat, request))
            return api.MakeMoveResponse(request_id=request.request_id, position=position)

    async def GetTable(self, request: api.GetTableRequest, call: Call) -> api.GetTableResponse:
        async with self._using(request.table_id, call) as table:
            seat = _seat_of((await table.refresh()).setup, call)
            await self._mark_seen(table, seat)
            return api.GetTableResponse(
                snapshot=snapshot_message(table.state, seat, table.now()),
                presence=table.audience.presence(table.state, seat, table.now()),
            )

    async def Resign(self, request: api.ResignRequest, call: Call) -> api.ResignResponse:
        async with self._seated(request.table_id, call) as (table, seat):
            await table.change(lambda state, now: decisions.resign(state, now, seat))
            return api.ResignResponse(result=result_message(table.state))

    async def ClaimWin(self, request: api.ClaimWinRequest, call: Call) -> api.ClaimWinResponse:
        async with self._seated(request.table_id, call) as (table, seat):
            await table.sync()
            await table.change(
                lambda state, now: claim_win(state, now, seat, table.audience.attendance)
            )
            return api.ClaimWinResponse(result=result_message(table.state))

    async def ReclaimSeat(
        self, request: api.ReclaimSeatRequest, call: Call
    ) -> api.ReclaimSeatResponse:
        async with self._seated(request.table_id, call) as (table, seat):
            await table.change(lambda state, now: decisions.reclaim_seat(state, now, seat))
            return api.ReclaimSeatResponse()

    async def GetRecord(self, request: api.GetRecordRequest, call: Call) -> api.GetRecordResponse:
        def check_reader(is_public: bool, account_ids: list[str]) -> None:
            if not is_public and call.caller.id not in account_ids:
                raise _not_your_table()

        async with self._using(request.table_id, call) as table:
            return api.GetRecordResponse(record_json=await table.record_json(check_reader))

    async def SendChat(self, request: api.SendChatRequest, call: Call) -> api.SendChatResponse:
        if not (text := clean_text(request.text, "A message", MAX_TEXT_LENGTH)):
            raise Refused(Reason.INVALID_TEXT, "That message is empty.")
        if (until := call.caller.silenced_until) > time.time():
            sentence = f"Staff have stopped your chat{until_text(until)}."
            raise Refused(Reason.CHAT_TIMEOUT, sentence, metadata=until_facts(until))
        self._blocked_words.list.check(text, "That message")
        request_id = request_id_or_new(request.request_id)
        async with self._seated(request.table_id, call) as (table, seat):
            await self._blocks.refresh(table.state.setup)
            return api.SendChatResponse(
                number=await self._store.add_chat_message(table.keys, seat, request_id, text)
            )

    async def MuteSeat(self, request: api.MuteSeatRequest, call: Call) -> api.MuteSeatResponse:
        async with self._seated(request.table_id, call) as (table, seat):
            _check_other_person(table.state.setup, seat, request.seat)
            await self._options.mute(table.keys, seat, request.seat, request.muted)
            return api.MuteSeatResponse()

    async def ReportSeat(
        self, request: api.ReportSeatRequest, call: Call
    ) -> api.ReportSeatResponse:
        note = clean_text(request.note, "A note", MAX_TEXT_LENGTH)
        async with self._using(request.table_id, call) as table:
            seat = _seat_of((await table.refresh()).setup, call)
            _check_other_person(table.state.setup, seat, request.seat)
            report = admin_pb2.Report(
                table=table_message(table.state.setup),
                reporter_seat=seat,
                reported_seat=request.seat,
                note=note,
                chat=map(chat_message, table.audience.chat.messages),
            )
            await self._reports.add(report)
            return api.ReportSeatResponse()

    @asynccontextmanager
    async def _using(
        self, table_id: str, call: Call, has_position: bool = False
    ) -> AsyncIterator[LiveTable]:
        """Every method reaches its table by this, which is what checks an expired token."""
        await costs.throttle_unless_seated(self._tables, table_id, call)
        with self._tables.using(table_id) as table:
            try:
                await self._admission.check_token(table, call)
                yield table
            except Refused as refusal:
                if refusal.reason is not Reason.TABLE_NOT_FOUND:
                    raise
                raise await self._admission.why_not_found(table, has_position) from None

    @asynccontextmanager
    async def _seated(
        self, table_id: str, call: Call, has_position: bool = False
    ) -> AsyncIterator[tuple[LiveTable, int]]:
        async with self._using(table_id, call, has_position) as table:
            seat = _seat_of((await table.load()).setup, call)
            await self._mark_seen(table, seat)
            yield table, seat

    async def _mark_seen(self, table: LiveTable, seat: int) -> None:
        """So that a client which polls, and holds no stream, is not taken to have gone."""
        state, attendance = table.state, table.audience.attendance
        if state.setup.may_allow_claims and not state.match.is_over:
            warning_at = attendance.warning_at(state) if seat in state.people_to_act else None
            await self._options.mark_seen(table.keys, seat, warning_at)

    async def _prepare_seat(self, table: LiveTable, seat: int, chat_after: int) -> None:
        """For what began while its owner was away: a warning of a claim, a block, or its end."""
        chat, attendance = table.audience.chat, table.audience.attendance
        if table.now() >= attendance.warning_at(table.state):
            await self._mark_seen(table, seat)
        if chat.blocks or any(each.number > chat_after for each in chat.messages):
            await self._blocks.refresh(table.state.setup)

    @asynccontextmanager
    async def _subscribed(
        self, subscription: api.Subscription, call: Call
    ) -> AsyncIterator[tuple[LiveTable, Subscriber]]:
        if subscription.spectate:
            await call.throttle()
        has_position = bool(subscription.resume_from.tag)
        async with self._using(subscription.table_id, call, has_position) as table:
            # A table with no streams here hears no notifications, so its chat may be stale.
            is_current = subscription.spectate or table.audience.subscribers
            setup = (await (table.load() if is_current else table.refresh())).setup
            if not setup.public:
                _seat_of(setup, call)
            seat = None if subscription.spectate else _seat_of(setup, call)
            with self._blocks.following(call.caller.id, setup):
                if seat is not None:
                    await self._prepare_seat(table, seat, subscription.chat_after)
                async with streams.subscribed(table, seat, subscription, call) as subscriber:
                    if self._is_draining:
                        raise draining()
                    yield table, subscriber


def _seat_of(setup: Setup, call: Call) -> int:
    seat = setup.seat_of(call.caller.id)
    if seat is None:
        raise _not_your_table()
    return seat


def _not_your_table() -> Refused:
    return Refused(Reason.NOT_YOUR_TABLE, "You have no seat at this table.")


def _check_other_person(setup: Setup, own_seat: int, seat: int) -> None:
    if seat == own_seat or seat >= len(setup.players) or not setup.is_person(seat):
        raise Refused(Reason.MALFORMED_REQUEST, f"Seat {seat} is not another person's.")
