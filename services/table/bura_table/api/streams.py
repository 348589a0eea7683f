"""Serving one stream: a seat's or a spectator's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from bura.v1 import table_pb2 as api
from bura_rules.fair_deal import MAX_CLIENT_SEED_BYTES
from bura_serving.calls.limits import MAX_REQUEST_ID_LENGTH
from bura_serving.calls.rpc import Call, Received
from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused, internal_error
from bura_serving.timing import Timing
from bura_serving.tracing.spans import TRACEPARENT
from bura_table import metrics
from bura_table.api.costs import can_afford_replay
from bura_table.api.moves import make_move
from bura_table.domain import decisions
from bura_table.domain.state import LogPosition
from bura_table.live.live_table import LiveTable
from bura_table.live.subscriber import Subscriber
from bura_table.wire import responses

log = structlog.get_logger()

_SUBSCRIBE_SECONDS = 30

Requests = AsyncIterator[Received[api.PlayRequest]]


async def first_request(requests: Requests) -> api.Subscription:
    try:
        async with asyncio.timeout(_SUBSCRIBE_SECONDS):
            first = await anext(requests, None)
    except TimeoutError:
        first = None
    if first and first.refusal:
        raise first.refusal.copy()
    if not first or not first.request.HasField("subscribe"):
        raise Refused(Reason.MALFORMED_REQUEST, "A Play stream starts with a subscription.")
    return first.request.subscribe


@asynccontextmanager
async def subscribed(
    table: LiveTable, seat: int | None, subscription: api.Subscription, call: Call
) -> AsyncIterator[Subscriber]:
    structlog.contextvars.bind_contextvars(table_id=table.keys.id)
    seed, resume_from = subscription.client_seed, subscription.resume_from
    if len(seed) > MAX_CLIENT_SEED_BYTES:
        raise Refused(
            Reason.MALFORMED_REQUEST, f"A client seed has at most {MAX_CLIENT_SEED_BYTES} bytes."
        )
    position = LogPosition(resume_from.version, resume_from.tag) if resume_from.tag else None
    subscriber = Subscriber(seat, subscription.chat_after, subscription.stay_for_chat)
    await table.subscribe(subscriber, position, lambda: can_afford_replay(call))
    try:
        if seat is not None and table.state.awaits_owner(seat):
            await table.change(lambda state, now: decisions.take_seat(state, now, seat, seed))
        yield subscriber
        # A client does not resume after an OK, so the match's end must survive a failover.
        await table.confirm()
        if not table.state.match.is_over:
            raise StorageUnavailable
    finally:
        table.unsubscribe(subscriber)


async def answer_moves(
    requests: Requests, table: LiveTable, subscriber: Subscriber, call: Call
) -> None:
    traceparent = call.header(TRACEPARENT)
    async for request, refusal in requests:
        if subscriber.is_closed:
            return
        subscriber.expect_outcome()
        move, code, reason = request.move, "CANCELLED", ""
        request_id = move.request_id[:MAX_REQUEST_ID_LENGTH]
        timing = Timing("move", "move", request.traceparent or traceparent, request_id=request_id)
        timing.make_current()
        try:
            if refusal:
                raise refusal.copy()
            position = await make_move(table, _mover(request, table, subscriber), move)
            outcome, code = responses.accepted(move.request_id, position), "OK"
        except Refused as refused:
            outcome = responses.refused(refused, move.request_id)
            code, reason = refused.reason.code.name, refused.reason.name
            metrics.STREAMED_MOVES_REFUSED.labels(reason).inc()
            if refused.reason is not Reason.TOO_MANY_CALLS:  # Those come at any rate at all.
                log.info("move refused", reason=reason, request_id=request_id)
        except Exception:
            log.exception("move failed", request_id=request_id)
            outcome, code = responses.refused(internal_error(), move.request_id), "INTERNAL"
        finally:
            timing.end(code, reason)
        subscriber.add_outcome(outcome)


def _mover(request: api.PlayRequest, table: LiveTable, subscriber: Subscriber) -> int:
    if not request.HasField("move") or request.move.table_id not in ("", table.keys.id):
        raise Refused(Reason.MALFORMED_REQUEST, "This stream takes moves for its own table.")
    if subscriber.seat is None:
        raise Refused(Reason.NOT_YOUR_TABLE, "A spectator cannot move.")
    return subscriber.seat


def stop_answering(answering: asyncio.Task[None], subscriber: Subscriber) -> None:
    """grpc.aio leaks the memory of a read that is cancelled, so a read ends with its call."""
    subscriber.is_closed = True
    if subscriber.is_outcome_pending:
        answering.cancel()
