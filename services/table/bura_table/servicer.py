"""bura.v1.TableService."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from bura.v1 import table_pb2 as api
from bura_rules.fair_deal import MAX_CLIENT_SEED_BYTES
from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused, draining, internal_error
from bura_serving.rpc import Call, Received
from bura_table import decisions
from bura_table.live_table import LiveTable
from bura_table.messages import event_message, presence_message, result_message, snapshot_message
from bura_table.moves import make_move
from bura_table.records import record_of
from bura_table.state import Position, TableState
from bura_table.subscriber import Outcome, Subscriber
from bura_table.tables import Tables

log = structlog.get_logger()

_SUBSCRIBE_SECONDS = 30


class TableServicer:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._is_draining = False

    def drain(self) -> None:
        self._is_draining = True
        for table in self._tables:
            table.audience.cut(draining())

    async def Play(
        self, requests: AsyncIterator[Received[api.PlayRequest]], call: Call
    ) -> AsyncIterator[api.PlayResponse]:
        async with self._subscribed(await _subscription(requests), call) as (table, subscriber):
            answering = asyncio.create_task(_answer_moves(requests, table, subscriber))
            try:
                while (item := await subscriber.next()) is not None:
                    if isinstance(item, Outcome):
                        yield _play_response(None, item)
                    else:
                        update = _update(item, table, subscriber.seat)
                        yield _play_response(update, subscriber.next_if_outcome())
            finally:
                answering.cancel()

    async def WatchTable(
        self, request: api.WatchTableRequest, call: Call
    ) -> AsyncIterator[api.WatchTableResponse]:
        async with self._subscribed(request.subscription, call) as (table, subscriber):
            while (item := await subscriber.next()) is not None:
                assert not isinstance(item, Outcome)
                yield api.WatchTableResponse(update=_update(item, table, subscriber.seat))

    async def MakeMove(self, request: api.MakeMoveRequest, call: Call) -> api.MakeMoveResponse:
        async with self._seated(request.table_id, call) as (table, seat):
            return await make_move(table, seat, request)

    async def GetTable(self, request: api.GetTableRequest, call: Call) -> api.GetTableResponse:
        async with self._seated(request.table_id, call) as (table, seat):
            await table.sync()
            return api.GetTableResponse(
                snapshot=snapshot_message(table.state, seat, table.now()),
                presence=presence_message(table.state, table.connected),
            )

    async def Resign(self, request: api.ResignRequest, call: Call) -> api.ResignResponse:
        async with self._seated(request.table_id, call) as (table, seat):
            await table.change(lambda state, now: decisions.resign(state, now, seat))
            return api.ResignResponse(result=result_message(table.state))

    async def ReclaimSeat(
        self, request: api.ReclaimSeatRequest, call: Call
    ) -> api.ReclaimSeatResponse:
        async with self._seated(request.table_id, call) as (table, seat):
            await table.change(lambda state, now: decisions.reclaim_seat(state, now, seat))
            return api.ReclaimSeatResponse()

    async def GetRecord(self, request: api.GetRecordRequest, call: Call) -> api.GetRecordResponse:
        async with self._seated(request.table_id, call) as (table, _):
            # Confirmed first: the record reveals the secret, so the match must stay over.
            await table.change(_require_over)
            history = await table.history()
            _require_over(table.state, table.now())
            return api.GetRecordResponse(record_json=json.dumps(record_of(history)))

    @asynccontextmanager
    async def _seated(self, table_id: str, call: Call) -> AsyncIterator[tuple[LiveTable, int]]:
        with self._tables.using(table_id) as table:
            if table.cached is None:
                await table.sync()
            seat = table.state.setup.seat_of(call.caller.id)
            if seat is None:
                raise Refused(Reason.NOT_YOUR_TABLE, "You have no seat at this table.")
            yield table, seat

    @asynccontextmanager
    async def _subscribed(
        self, subscription: api.Subscription, call: Call
    ) -> AsyncIterator[tuple[LiveTable, Subscriber]]:
        seed, resume_from = subscription.client_seed, subscription.resume_from
        if len(seed) > MAX_CLIENT_SEED_BYTES:
            raise Refused(
                Reason.MALFORMED_REQUEST,
                f"A client seed has at most {MAX_CLIENT_SEED_BYTES} bytes.",
            )
        position = Position(resume_from.version, resume_from.tag) if resume_from.tag else None
        async with self._seated(subscription.table_id, call) as (table, seat):
            subscriber = Subscriber(seat)
            await table.subscribe(subscriber, position)
            try:
                if self._is_draining:
                    raise draining()
                if decisions.take_seat(table.state, table.now(), seat, seed):
                    await table.change(
                        lambda state, now: decisions.take_seat(state, now, seat, seed)
                    )
                yield table, subscriber
                # An OK sends the client away for good, so no failover may take the ending back.
                await table.change(lambda state, now: [])
                if not table.state.match.is_over:
                    raise StorageUnavailable
            finally:
                table.unsubscribe(subscriber)


def _require_over(state: TableState, now: int) -> decisions.Steps:
    if not state.match.is_over:
        raise Refused(Reason.MATCH_NOT_OVER, "The record is ready once the match is over.")
    return []


async def _subscription(requests: AsyncIterator[Received[api.PlayRequest]]) -> api.Subscription:
    try:
        async with asyncio.timeout(_SUBSCRIBE_SECONDS):
            first = await anext(requests, None)
    except TimeoutError:
        first = None
    if first and first.refusal:
        raise first.refusal
    if not first or not first.request.HasField("subscribe"):
        raise Refused(Reason.MALFORMED_REQUEST, "A Play stream starts with a subscription.")
    return first.request.subscribe


async def _answer_moves(
    requests: AsyncIterator[Received[api.PlayRequest]], table: LiveTable, subscriber: Subscriber
) -> None:
    async for request, refusal in requests:
        subscriber.expect_outcome()
        outcome: Outcome
        try:
            if refusal:
                raise refusal
            if not request.HasField("move") or request.move.table_id not in ("", table.keys.id):
                raise Refused(
                    Reason.MALFORMED_REQUEST, "This stream takes moves for its own table."
                )
            outcome = await make_move(table, subscriber.seat, request.move)
        except Refused as refused:
            outcome = refused.as_message(request.move.request_id)
        except Exception:
            log.exception("move failed", table_id=table.keys.id)
            outcome = internal_error().as_message(request.move.request_id)
        subscriber.add_outcome(outcome)


def _update(item: TableState | api.Update, table: LiveTable, seat: int) -> api.Update:
    if isinstance(item, api.Update):
        return item
    now = table.now() if item is table.cached else item.at
    return api.Update(event=event_message(item, seat, now))


def _play_response(update: api.Update | None, outcome: Outcome | None) -> api.PlayResponse:
    if isinstance(outcome, api.MakeMoveResponse):
        return api.PlayResponse(update=update, accepted=outcome)
    return api.PlayResponse(update=update, refusal=outcome)
