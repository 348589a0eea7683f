"""Playing through the client, and through bare stubs."""

import asyncio
import random
import uuid
from contextlib import contextmanager, suppress

import grpc
import pytest
from grpc_status import rpc_status

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2
from bura_client import BuraError, StaleMove
from bura_client.errors import from_rpc_error
from tests.support.waiting import eventually


async def play_out(table, seed=0, until=lambda view: False):
    """Plays at random. Returns the updates seen."""
    rng, seen = random.Random(seed), []
    async for update in table.updates():
        seen.append(update)
        if update.WhichOneof("kind") in ("event", "snapshot"):
            if until(table.view):
                break
            if table.view.legal_moves:
                with suppress(StaleMove):
                    await table.play(rng.choice(table.view.legal_moves))
    return seen


async def view_where(table, condition):
    if condition(table.view):
        return table.view
    async for view in table:
        if condition(view):
            return view
    raise AssertionError("the match ended first")


async def update_where(table, condition):
    async for update in table.updates():
        if condition(update):
            return update
    raise AssertionError("the match ended first")


async def seat_together(clients, variant="five-card", **terms):
    """Their tables in the same order, each at the first deal. The clock keeps other tests out."""
    turn, reserve = terms.pop("clock", (300, 300))
    clock = (turn + random.SystemRandom().randrange(200) / 1000, reserve)
    tables = await asyncio.gather(*(c.find_match(variant, clock=clock, **terms) for c in clients))
    for table in tables:
        await view_where(table, lambda view: view.hand_number)
    return tables


def leader_first(tables, clients):
    """Two-seat tables and their clients: (leader's table, its client, other table, its client)."""
    first = int(not tables[0].view.legal_moves)
    return tables[first], clients[first], tables[1 - first], clients[1 - first]


def plain_move(view):
    """One that does not end the hand, if there is one."""
    return next((move for move in view.legal_moves if move.cards), view.legal_moves[0])


def move_request(table, move=None, request_id=None, view=None):
    view = view or table.view
    return table_pb2.MakeMoveRequest(
        table_id=table.id,
        request_id=request_id or str(uuid.uuid4()),
        expected_position=view.position,
        move=move or plain_move(view),
    )


def bearer(client_or_token):
    is_token = isinstance(client_or_token, str)
    token = client_or_token if is_token else client_or_token.credentials.access_token
    return (("authorization", f"Bearer {token}"),)


def verb(name):
    return game.Move(verb=f"VERB_{name.upper()}")


def versions(updates):
    return [update.event.view.position.version for update in updates if update.HasField("event")]


def server_moves(record, by):
    moves = [move for hand in record["hands"] for move in hand.get("server_moves", ())]
    return [move for move in moves if move["by"] == by]


def standard_details(error):
    """By message name, what a client in any language finds in the status."""
    from google.rpc import error_details_pb2

    trailers = dict(tuple(error.trailing_metadata()))
    status = rpc_status.status_pb2.Status.FromString(trailers["grpc-status-details-bin"])
    assert (status.code, status.message) == (error.code().value[0], error.details())
    return {
        (name := detail.TypeName().rpartition(".")[2]): getattr(error_details_pb2, name).FromString(
            detail.value
        )
        for detail in status.details
    }


@contextmanager
def refused(reason, code=None):
    with pytest.raises((BuraError, grpc.aio.AioRpcError)) as caught:
        yield caught
    error = caught.value
    if isinstance(error, grpc.aio.AioRpcError):
        details = standard_details(error)
        assert (details["ErrorInfo"].reason, details["ErrorInfo"].domain) == (reason, "bura")
        assert "RetryInfo" in details or error.code() is not grpc.StatusCode.RESOURCE_EXHAUSTED
        error = from_rpc_error(error, "")
    assert error.reason == reason
    assert code is None or error.code.name == code


async def played(client):
    return sum(standing.played for standing in await client.standings())


async def resigned_match(clients, **terms):
    """The first client resigns, and the match has been counted. Returns their table."""
    before = await played(clients[0])
    tables = await seat_together(clients, **terms)
    await tables[0].resign()

    async def is_counted():
        return await played(clients[0]) > before and tables[0].id not in [
            seating.table_id for seating in await clients[0].live_tables()
        ]

    await eventually(is_counted)
    return tables[0]
