"""Puzzles through the API."""

import asyncio
import re
from datetime import UTC, datetime

import grpc
import pytest

from bura.internal.v1.trainer_data_pb2 import StoreAttemptRequest
from bura.internal.v1.trainer_data_pb2_grpc import TrainerDataServiceStub
from bura.v1 import game_pb2
from bura.v1 import puzzle_pb2 as api
from bura_coach.trainer.puzzles.collection import daily, every_puzzle, puzzles
from bura_serving.auth.tokens import Role
from bura_wire.cards import move_to_proto
from bura_wire.views import view_from_proto
from tests.support.accounts import token_for
from tests.support.playing import bearer, refused, seat_together

pytestmark = pytest.mark.extended


def best_and_worst(puzzle):
    choices = puzzles()[puzzle.id].ranking().choices
    return move_to_proto(choices[0].move), move_to_proto(choices[-1].move)


async def test_a_first_attempt_is_rated_and_a_repeat_gets_the_same_answer(two_coaches, guests):
    [client] = await guests(two_coaches, 1)
    trainer = client.trainer
    puzzle = await trainer.next_puzzle()
    best, worst = best_and_worst(puzzle)
    assert puzzle.status == api.PUZZLE_STATUS_NEW
    first = await trainer.attempt(puzzle.id, best, request_id="one")
    assert first.correct
    assert first.solution.moves[0].move == best
    assert first.solution.comparison.better == best
    assert first.standing.rating == 1500 + first.rating_change > 1500
    assert await trainer.attempt(puzzle.id, best, request_id="one") == first
    with refused("REQUEST_ID_REUSED"):
        await trainer.attempt(puzzle.id, worst, request_id="one")
    again = await trainer.attempt(puzzle.id, worst)
    assert (again.correct, again.HasField("rating_change")) == (False, False)
    assert again.standing == first.standing
    assert (await trainer.puzzle(puzzle.id)).status == api.PUZZLE_STATUS_SOLVED


async def test_a_failed_puzzle_comes_back_until_it_is_solved(two_coaches, guests):
    client, other = await guests(two_coaches, 2)
    trainer = client.trainer
    trainer.language = "ka"
    puzzle = await trainer.daily_puzzle()
    best, worst = best_and_worst(puzzle)
    assert await trainer.next_mistake() is None
    failed = await trainer.attempt(puzzle.id, worst)
    assert (failed.correct, failed.rating_change < 0) == (False, True)
    assert not re.search("[a-z]", failed.solution.explanation + puzzle.prompt)
    compared, cost = failed.solution.comparison, failed.solution.moves[-1].cost
    assert (compared.better, compared.worse) == (best, worst)
    assert (compared.measure, compared.gap) == (cost.measure, pytest.approx(cost.given_away))
    assert compared.text in failed.solution.explanation
    assert (await trainer.next_mistake()).id == puzzle.id
    assert await trainer.next_mistake(skip=[puzzle.id]) is None
    assert await other.trainer.next_mistake() is None
    solved = await trainer.attempt(puzzle.id, best)
    assert (solved.standing.rating, solved.standing.mistakes_due) == (failed.standing.rating, 0)
    assert await trainer.next_mistake() is None


async def test_a_retired_puzzle_is_found_and_can_be_put_right_but_is_never_rated(
    two_coaches, guests
):
    [client] = await guests(two_coaches, 1)
    trainer = client.trainer
    tried, untried = [each for each in every_puzzle().values() if each.is_retired][:2]
    failure = StoreAttemptRequest(
        account_id=client.credentials.account.id,
        puzzle_id=tried.id,
        request_id="under the last release",
        move="0 fold",
        puzzle_rating=tried.rating,
    )
    async with grpc.aio.insecure_channel(two_coaches.players[0].address) as channel:
        store = TrainerDataServiceStub(channel).StoreAttempt
        before = (await store(failure, metadata=bearer(token_for(Role.SERVICE)))).standing
    assert (await trainer.next_mistake()).id == tried.id
    for puzzle in (await trainer.puzzle(tried.id), await trainer.puzzle(untried.id)):
        assert puzzle.retired
        moves = (await trainer.attempt(puzzle.id, puzzle.view.legal_moves[0])).solution.moves
        solved = await trainer.attempt(puzzle.id, moves[0].move)
        assert (solved.correct, solved.HasField("rating_change")) == (True, False)
        assert (solved.standing.rating, solved.standing.mistakes_due) == (before.rating, 0)


async def test_no_puzzle_is_given_twice_while_others_fit(two_coaches, guests):
    [client] = await guests(two_coaches, 1)
    theme = min(await client.trainer.themes(), key=lambda each: each.puzzle_count)
    given = set()
    for _ in range(theme.puzzle_count):
        puzzle = await client.trainer.next_puzzle(theme=theme.id)
        answer = await client.trainer.attempt(puzzle.id, puzzle.view.legal_moves[0])
        assert answer.solution.theme == theme
        given.add(puzzle.id)
    assert len(given) == theme.puzzle_count == answer.standing.tried


async def test_the_daily_puzzle_and_the_filters(services, guests):
    [client] = await guests(services, 1)
    trainer, days = client.trainer, [datetime.now(UTC).date()]
    assert (await trainer.daily_puzzle()).id in {
        daily(day).id for day in [*days, datetime.now(UTC).date()]
    }
    puzzle = await trainer.next_puzzle("five-card", kind="answer", difficulty="hard")
    assert (puzzle.view.rules.variant, puzzle.kind, puzzle.difficulty, puzzle.status) == (
        game_pb2.VARIANT_FIVE_CARD,
        api.DECISION_KIND_ANSWER,
        api.DIFFICULTY_HARD,
        api.PUZZLE_STATUS_NEW,
    )


async def test_a_puzzle_shows_what_its_seat_knows_and_nothing_more(services, guests):
    [client] = await guests(services, 1)
    for mined in list(puzzles().values())[::25]:
        sent = await client.trainer.puzzle(mined.id)
        seen, true = view_from_proto(sent.view).hand, mined.view.hand
        assert (seen.cards, seen.tricks, seen.legal_moves) == (
            true.cards,
            true.tricks,
            true.legal_moves,
        )
        sent_fields = {field.name for field, _ in sent.ListFields()}
        assert sent_fields == {"id", "view", "prompt", "kind", "difficulty", "rating", "status"}


async def test_a_bad_request_is_refused_and_is_no_attempt(two_coaches, guests):
    [client] = await guests(two_coaches, 1)
    trainer = client.trainer
    puzzle = await trainer.next_puzzle("three-card", kind="lead")
    for reason, call in (
        ("PUZZLE_NOT_FOUND", trainer.puzzle("\0")),
        ("PUZZLE_NOT_FOUND", trainer.attempt("0" * 24 + "-1-1", "fold")),
        ("PUZZLE_NOT_FOUND", trainer.next_puzzle("five-card", kind="declaring")),
        ("MALFORMED_REQUEST", trainer.next_puzzle(theme="forks")),
        ("MALFORMED_REQUEST", trainer.next_puzzle(cause="forks")),
        ("MALFORMED_REQUEST", trainer.next_puzzle(skip=["a"] * 101)),
        ("MALFORMED_REQUEST", trainer.attempt(puzzle.id, "fold", request_id="a" * 129)),
        ("MALFORMED_MOVE", trainer.attempt(puzzle.id, game_pb2.Move())),
        ("CARD_NOT_HELD", trainer.attempt(puzzle.id, "lead 6S")),
        ("CANNOT_RAISE", trainer.attempt(puzzle.id, "raise")),
    ):
        with refused(reason):
            await call
    assert (await trainer.puzzle(puzzle.id)).status == api.PUZZLE_STATUS_NEW


async def test_nothing_advises_an_account_in_a_rated_match(two_coaches, guests):
    clients = await guests(two_coaches, 2)
    trainer, puzzle_id = clients[0].trainer, next(iter(puzzles()))
    over = await clients[0].play_computer()
    await over.resign()
    await seat_together(clients, rated=True)

    async def is_refused(call):
        with refused("RATED_MATCH"):
            await call

    calls = (
        trainer.lesson("values"),
        trainer.answer("values", 1, 0),
        trainer.next_puzzle(),
        trainer.next_mistake(),
        trainer.daily_puzzle(),
        trainer.puzzle(puzzle_id),
        trainer.attempt(puzzle_id, "fold"),
        trainer.attempt(f"{over.id}-1-1", "fold"),
        trainer.progress(),
        trainer.review(over.id),
        trainer.add_to_progress(over.id),
        anext(trainer.stream_review(over.id)),
    )
    await asyncio.gather(*map(is_refused, calls))  # Those for reviews first wait for a result.
    assert (await trainer.replay(over.id)).positions
