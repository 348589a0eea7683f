"""How long a player waits for a review and for progress, and whether labels survive more search."""

import asyncio
import json
import math
import time
from collections.abc import Iterator
from contextlib import aclosing
from functools import partial

import numpy as np

from benchmarks.coach import SEED, released
from benchmarks.coach.calls import share_of
from bura_coach.arena.contest import in_processes
from bura_coach.arena.players import player_named
from bura_coach.arena.positions import played_hand
from bura_coach.engine.advising.advice import advice_from
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.reviewing.judging import PlayedTurn, judge, look_again
from bura_coach.engine.reviewing.review import Judgements
from bura_coach.engine.reviewing.verdicts import LEAST_LOSS, verdicts_on
from bura_coach.reviewer import Reviewer, Share
from bura_coach.trainer.api.tallies import seat_findings
from bura_coach.trainer.findings import findings_of
from bura_coach.workers.pool import Workers
from bura_rules.fair_deal import Seeds
from bura_rules.match import Match
from bura_rules.moves import Move
from bura_rules.record import Record, RecordedHand, RecordedMove
from bura_rules.variants import Rules, Variant
from bura_rules.view import view_of
from bura_serving.runtime.budgets import Budgets

_DEEPER = 30


def reviews(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """On the service's workers, without the network. `easy` stands in for the player who asks."""
    records = [learners_match(variant, number) for number in range(max(2, int(20 * scale)))]
    first, whole, whole_cpu, own_cpu = np.array([asyncio.run(_timed(r, jobs)) for r in records]).T
    yield f"the first hand: {_mean(first * 1000, 0)} ms, at most {first.max() * 1000:.0f}"
    yield f"a whole review: {_mean(whole, 2)} s on {jobs} workers, {_mean(whole_cpu, 2)} s of CPU"
    yield f"progress after ten matches: {_mean(own_cpu * 10, 1)} s of CPU, over {len(records)}"
    before = [released.seconds_to_review(record) for record in records]
    yield f"progress takes {released.ratio_of(own_cpu.tolist(), before)} CPU"
    yield f"a whole review takes {released.ratio_of(whole_cpu.tolist(), before)} CPU"


def learners_match(variant: Variant, number: int) -> str:
    """The record of a match to 11, with `easy` in seat 0 and `normal` in the others."""
    rng, seeds = np.random.default_rng([SEED, number]), Seeds(f"reviews {number}".encode(), ())
    players = [player_named("normal" if seat else "easy") for seat in range(variant.seats)]
    match, hands = Match(Rules(variant)), []
    while not match.is_over:
        deal = seeds.deal(variant, match.hand_number + 1, match.next_leader)
        match = match.deal(deal)
        hands.append(RecordedHand(deal, []))
        while match.to_act:
            move = players[match.to_act[0]](view_of(match, match.to_act[0]), rng)
            assert isinstance(move, Move)
            hands[-1].moves.append(RecordedMove(move))
            match = match.play(move)
    return json.dumps(Record(match.rules, hands).as_json())


async def _timed(record_json: str, jobs: int) -> tuple[float, ...]:
    """Progress goes first, so that it is the one to pay for any table of equities."""
    share = Share(Workers(jobs, 64, Budgets(jobs, 3600)), "learner", math.inf)
    cpu = time.process_time()
    reviewer = await Reviewer.of(record_json, share, Judgements())
    seat_findings("", findings_of(await reviewer.judge(reviewer.choices_of(0)), 0))
    own_cpu, cpu, began = time.process_time() - cpu, time.process_time(), time.monotonic()
    reviewer = await Reviewer.of(record_json, share, Judgements())
    async with aclosing(reviewer.hands(0, "en")) as hands:
        arrivals = [time.monotonic() - began async for _ in hands]
    await reviewer.whole("en")
    share.workers.stop()
    return arrivals[0], time.monotonic() - began, time.process_time() - cpu, own_cpu


def _mean(samples: np.ndarray, decimals: int) -> str:
    margin = 1.96 * samples.std(ddof=1) / len(samples) ** 0.5
    return f"{samples.mean():.{decimals}f} ± {margin:.{decimals}f}"


def labels(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    hands = in_processes(partial(_survivals, variant), int(150 * scale), jobs)
    steps = [each for hand in hands for each in hand]
    wrong = [each for each in steps if each is not None]
    yield (
        f"under {_DEEPER} times the search, {share_of(len(wrong), len(steps))} labelled choices "
        f"still give away {LEAST_LOSS:.0%} of a hand, and {share_of(wrong.count(0), len(steps))} "
        "have the same label"
    )


def _survivals(variant: Variant, number: int) -> list[int | None]:
    """For each label, by how many steps it changes, or None if the choice was not wrong."""
    steps: list[int | None] = []
    for match, move in played_hand(Rules(variant), SEED, number, ("easy",)).turns:
        view = view_of(match, move.seat)
        if not (verdicts := judge(PlayedTurn(1, 1, view, move)).verdicts).label:
            continue
        info_set = InfoSet(view, model.load())
        first = evaluate(info_set, budget_for(info_set))
        advised = [each.move for each in advice_from(info_set, first).moves]
        info_set = InfoSet(view, model.load(), np.random.default_rng(number))
        deep = look_again(info_set, first, advised, move, _DEEPER)
        for given, again in zip(verdicts, verdicts_on(info_set, deep, advised, move), strict=True):
            if given and again and given.label and not given.is_impossible_declaration:
                label = again._replace(beyond_doubt=again.in_hands).label
                steps.append(label and label - given.label)
    return steps
