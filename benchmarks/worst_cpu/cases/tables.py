"""Opening tables against the computer, and the calls of a table. Most are made at a match of
thousands of events that no service has in memory."""

import asyncio
import json
import secrets
from typing import Any

from benchmarks.worst_cpu.cases.case import FOUR_SEATS, Cases, Step
from benchmarks.worst_cpu.inputs import costly_text
from benchmarks.worst_cpu.long_match import longest_record
from benchmarks.worst_cpu.rpcs import Request, by
from benchmarks.worst_cpu.scene import Scene
from benchmarks.worst_cpu.transports import Answer, Send
from bura.v1.game_pb2 import RANK_ACE, Card, Move
from bura_client.table import view_in
from bura_table.domain.events import Moved
from bura_wire.cards import move_to_proto
from tests.support.playing import plain_move, view_where
from tests.support.waiting import eventually

_CARDS_IN_JSON = 1400
_MOVES_ON_A_STREAM = 20

cases = Cases()


def _and_resign(account: Any, opening: Request) -> Step:
    async def step(send: Send) -> None:
        seating = (await send(opening)).message.seating
        await send(by(account, "Resign", table_id=seating.table_id))

    return step


@cases("PlayComputer")
async def play_computer(scene: Scene) -> Step:
    account = await scene.account("tables")
    return _and_resign(account, by(account, "PlayComputer", rules=FOUR_SEATS, public=True))


@cases("PlayComputer:from-a-record")
async def practise(scene: Scene) -> Step:
    account = await scene.account("tables")
    start = {"record_json": json.dumps(longest_record()), "moves": 0}
    return _and_resign(account, by(account, "PlayComputer", start=start))


async def _has_left(account: Any, table_id: str) -> bool:
    return all(each.table_id != table_id for each in await account.client.live_tables())


@cases("TakeBack")
async def take_back(scene: Scene) -> Step:
    account = await scene.account("tables", "streams")
    table = await account.client.play_computer("two-vs-two")
    await table.play(plain_move(await view_where(table, lambda view: view.legal_moves)))
    await table.resign()
    await eventually(lambda: _has_left(account, table.id))
    return _and_resign(account, by(account, "TakeBack", table_id=table.id))


@cases("MakeMove:against-strong")
async def play_at_every_table(scene: Scene) -> Step:
    """Each move is followed by those of three computers."""
    account, waiting = await scene.account("streams"), asyncio.Queue[str]()
    terms = {"variant": "two-vs-two", "target": 21, "raises": False, "level": "strong"}
    await account.hold_tables(0)
    for table_id in await account.hold_tables(scene.holdings.tables, **terms):
        waiting.put_nowait(table_id)

    def is_own_turn(answer: Answer) -> bool:
        return bool((view := view_in(answer.message.update)) and view.legal_moves)

    async def step(send: Send) -> None:
        table_id = await waiting.get()
        try:
            watch = by(account, "WatchTable", subscription={"table_id": table_id})
            if view := view_in((await send(watch.until(is_own_turn))).message.update):
                move = {"move": plain_move(view), "expected_position": view.position}
                request_id = secrets.token_hex(8)
                await send(
                    by(account, "MakeMove", table_id=table_id, request_id=request_id, **move)
                )
        finally:
            waiting.put_nowait(table_id)

    return step


@cases("MakeMove:repeated")
async def repeat_the_first_move(scene: Scene) -> Request:
    account = await scene.account()
    table = await scene.population.long_table([account], is_over=False)
    moves = [state.event.move for state in table.states if isinstance(state.event, Moved)]
    number = [move.seat for move in moves].index(0)
    retry = {"request_id": str(number), "move": move_to_proto(moves[number])}
    return by(account, "MakeMove", table_id=table.id, expected_position={"tag": "old"}, **retry)


@cases("MakeMove:4-MB", outcome="refused", is_grpc_only=True)
async def send_four_megabytes(scene: Scene) -> Request:
    cards = Move(cards=[Card()] * 1000).SerializeToString()
    return by(await scene.account(), "MakeMove", move=Move.FromString(cards * 2000))


@cases("Play:many-cards", outcome="refused")
async def play_more_cards_than_the_deck_has(scene: Scene) -> Request:
    account = await scene.account("streams")
    table_id = (await account.client.live_tables())[0].table_id
    cards = [Card(rank=RANK_ACE)] * _CARDS_IN_JSON
    move = {
        "request_id": "r",
        "expected_position": {},
        "move": {"verb": "VERB_LEAD", "cards": cards},
    }
    stream = by(account, "Play", subscribe={"table_id": table_id})
    count = _MOVES_ON_A_STREAM if scene.is_repeated else 1
    stream.moves = [by(account, "Play", move=move)] * count
    return stream


def _resuming(name: str, field: str, has_the_tag: bool) -> None:
    @cases(name)
    async def resume_from_the_start(scene: Scene) -> Request:
        account = await scene.account("streams")
        table = await scene.population.long_table([account], is_over=True)
        start = {"version": 0, "tag": table.states[0].position.tag if has_the_tag else "wrong"}
        subscription = {field: {"table_id": table.id, "resume_from": start}}
        return by(account, name.partition(":")[0], **subscription)


_resuming("Play:from-the-start", "subscribe", has_the_tag=True)
_resuming("WatchTable:from-the-start", "subscription", has_the_tag=True)
_resuming("WatchTable:wrong-tag", "subscription", has_the_tag=False)


def _at_a_long_table(
    name: str, is_over: bool = False, is_seated: bool = True, outcome: str = "served", **fields: Any
) -> None:
    @cases(name, outcome=outcome)
    async def call(scene: Scene) -> Request:
        account = await scene.account()
        table = await scene.population.long_table([account] * is_seated, is_over)
        return by(account, name.partition(":")[0], table_id=table.id, **fields)


_at_a_long_table("GetRecord", is_over=True)
_at_a_long_table("GetTable")
_at_a_long_table("GetTable:a-strangers", is_seated=False, outcome="refused")
_at_a_long_table("Resign")
_at_a_long_table("ClaimWin", outcome="refused")
_at_a_long_table("ReclaimSeat")
_at_a_long_table("SendChat", text=costly_text(300))
_at_a_long_table("MuteSeat", seat=1, muted=True)
_at_a_long_table("ReportSeat", seat=1, note=costly_text(300))
