"""Taking part in a tournament, as a test does."""

import asyncio
from datetime import UTC, datetime, timedelta

from bura.v1 import tournament_pb2 as api
from tests.support.playing import view_where
from tests.support.waiting import eventually


def later(seconds):
    return datetime.now(UTC) + timedelta(seconds=seconds)


async def view_when(client, code, condition):
    async def check():
        view = await client.tournament(code)
        return condition(view) and view

    return await eventually(check)


async def entry_when(client, code, condition):
    return (await view_when(client, code, lambda view: condition(view.own_entry))).own_entry


async def finished(client, code):
    over = api.TOURNAMENT_STATE_FINISHED
    return await view_when(client, code, lambda view: view.tournament.state == over)


async def next_table_id(client, code, after=None):
    last = after and after.id
    return (await entry_when(client, code, lambda e: e.table_id not in ("", last))).table_id


async def sit_down(clients, code, after=None):
    """Their next tables in the same order, each at the first deal."""
    ids = await asyncio.gather(*(next_table_id(each, code, after) for each in clients))
    tables = [await client.join(each) for client, each in zip(clients, ids, strict=True)]
    for table in tables:
        await view_where(table, lambda view: view.hand_number)
    return tables


async def join_all(clients, code):
    for client in clients:
        await client.join_tournament(code)
