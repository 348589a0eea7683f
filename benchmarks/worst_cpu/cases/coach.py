"""Advice, reviews, replays, lessons and puzzles."""

import json
from itertools import cycle
from typing import Any

import grpc

from benchmarks.worst_cpu.cases.case import Cases, Step
from benchmarks.worst_cpu.long_match import longest_record, record
from benchmarks.worst_cpu.population import once
from benchmarks.worst_cpu.rpcs import Request, by
from benchmarks.worst_cpu.scene import Scene
from benchmarks.worst_cpu.transports import Send
from tests.support.archives import archive_client
from tests.support.playing import view_where
from tests.support.waiting import eventually

_EVENTS_REVIEWED = 300
"""About a match to 21."""

cases = Cases()


@once
async def _first_leads(population: Any) -> list[Any]:
    """Views of two against two, at which the search has the most to do."""
    views: list[Any] = []
    while len(views) < 4:
        table = await (await population.guest()).play_computer("two-vs-two", target=21, pace=10)
        view = await view_where(table, lambda view: view.hand_number)
        views += [view] * (view.turn == view.seat)
        await table.resign()
    return views


@cases("Advise")
async def advise(scene: Scene) -> Step:
    views, account = await _first_leads(scene.population), await scene.account()
    requests = cycle([by(account, "Advise", view=view) for view in views])
    return lambda send: send(next(requests))


@cases("StreamAdvice", is_grpc_only=True)
async def stream_advice(scene: Scene) -> Request:
    views, account = await _first_leads(scene.population), await scene.account()
    stream = by(account, "StreamAdvice")
    stream.moves = [by(account, "StreamAdvice", request_id="1", view=views[0])]
    return stream


@cases("Compare")
async def compare(scene: Scene) -> Step:
    views, account = await _first_leads(scene.population), await scene.account()
    requests = cycle(
        [by(account, "Compare", view=v, move=v.legal_moves[0], language="ka") for v in views]
    )
    return lambda send: send(next(requests))


@cases("AdviseFromMoves")
async def advise_from_moves(scene: Scene) -> Request:
    view = (await _first_leads(scene.population))[0]
    told = {"rules": view.rules, "cards": view.cards, "trump_card": view.trump_card, "leader": 0}
    return by(await scene.account(), "AdviseFromMoves", **told)


@cases("GetOdds")
async def get_odds(scene: Scene) -> Request:
    view = (await _first_leads(scene.population))[0]
    cards = {"hand": view.cards, "trump_card": view.trump_card}
    return by(await scene.account(), "GetOdds", variant="VARIANT_TWO_VS_TWO", **cards)


@cases("ReviewMatch:one-hand")
async def review_a_hand(scene: Scene) -> Request:
    return by(await scene.account(), "ReviewMatch", record_json=json.dumps(record(10)))


@cases("ReviewMatch:longest", outcome="cut off")
async def review_the_longest_record(scene: Scene) -> Request:
    return by(await scene.account(), "ReviewMatch", record_json=json.dumps(longest_record()))


@cases("ReviewMatch:illegal-last-move", outcome="refused")
async def review_a_spoilt_record(scene: Scene) -> Request:
    (spoilt := longest_record())["hands"][-1]["moves"][-1] = "0 fold"
    return by(await scene.account(), "ReviewMatch", record_json=json.dumps(spoilt))


async def _of_a_long_match(scene: Scene, method: str) -> Request:
    account = await scene.account()
    table = await scene.population.long_table([account], is_over=True)
    return by(account, method, table_id=table.id)


@cases("CreateShare", "ListShares", "GetSharedReplay", "WithdrawShare")
async def share(scene: Scene) -> Step:
    account, sharing = await scene.account(), await _of_a_long_match(scene, "CreateShare")

    async def step(send: Send) -> None:
        code = (await send(sharing)).message.share.code
        await send(by(account, "ListShares"))
        await send(by(account, "GetSharedReplay", code=code))
        await send(by(account, "WithdrawShare", code=code))

    return step


@cases("GetReplay")
async def replay(scene: Scene) -> Request:
    return await _of_a_long_match(scene, "GetReplay")


@cases("GetReview:longest", outcome="cut off")
async def review_a_long_match(scene: Scene) -> Request:
    return await _of_a_long_match(scene, "GetReview")


@cases("StreamReview:longest", outcome="cut off")
async def stream_a_long_review(scene: Scene) -> Request:
    return await _of_a_long_match(scene, "StreamReview")


@cases("AddToProgress:longest", outcome="cut off")
async def add_a_long_match(scene: Scene) -> Request:
    return await _of_a_long_match(scene, "AddToProgress")


@once
async def _reviewed_match(scene: Scene) -> str:
    """A guest at the table pays for the review."""
    population = scene.population
    seated = [guest := await population.guest(), *await scene.regulars()]
    table = await population.long_table(seated, is_over=False, events=_EVENTS_REVIEWED)
    await population.send(by(guest, "Resign", table_id=table.id))
    async with archive_client(population.stack.addresses["players"]) as archive:
        await eventually(lambda: archive.get(table.id), ignoring=grpc.RpcError)
    await population.send(by(guest, "GetReview", table_id=table.id))
    return table.id


@cases("GetReview:kept")
async def read_a_review(scene: Scene) -> Request:
    table_id = await _reviewed_match(scene)
    return by(await scene.account(), "GetReview", table_id=table_id)


cases.plain("GetNextMistake", _reviewed_match)
cases.plain("GetProgress", _reviewed_match)
for name in ("ListLessons", "GetDailyPuzzle", "ListPuzzleThemes", "GetNextPuzzle"):
    cases.plain(name, language="ka")
cases.plain("GetLesson", lesson_id="leading-several", language="ka")


@cases("AnswerLessonStep")
async def answer_a_lesson(scene: Scene) -> Request:
    account = await scene.account()
    lesson = await account.client.trainer.lesson("leading-several")
    step, moves = next((n, s.view.legal_moves) for n, s in enumerate(lesson.steps) if not s.choices)
    return by(account, "AnswerLessonStep", lesson_id=lesson.id, step=step, move=moves[0])


@cases("GetPuzzle")
async def get_puzzle(scene: Scene) -> Request:
    account = await scene.account()
    return by(account, "GetPuzzle", puzzle_id=(await account.client.trainer.daily_puzzle()).id)


@cases("AttemptPuzzle")
async def attempt_puzzle(scene: Scene) -> Request:
    account = await scene.account()
    puzzle = await account.client.trainer.daily_puzzle()
    return by(account, "AttemptPuzzle", puzzle_id=puzzle.id, move=puzzle.view.legal_moves[0])
