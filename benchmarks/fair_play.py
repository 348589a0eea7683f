"""How soon screening finds simulated cheats, how often it flags honest players, and its CPU.

Matches are played and screened once. Careers are then drawn from them at random, and weighed by the
players service's own scores.

    python -m benchmarks.fair_play
"""

import argparse
import json
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate

import numpy as np

from bura.internal.v1.screening_pb2 import Evidence
from bura.v1 import moderation_pb2 as api
from bura_coach.engine.advising.advice import advise
from bura_coach.engine.evaluating.evaluation import evaluate, without_search
from bura_coach.engine.evaluating.search import Budget
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import STYLES, choose_move
from bura_coach.engine.screening.observations import Observation, observe, turns_to_screen
from bura_coach.engine.screening.partners import gains_from_seeing
from bura_coach.screening.evidence import evidence_of
from bura_players.fair_play.scores import MATCHES_WEIGHED, TESTS, Screened
from bura_rules.fair_deal import Seeds
from bura_rules.levels import Level
from bura_rules.match import Match
from bura_rules.moves import STAKE_VERBS, Move
from bura_rules.record import Record, RecordedHand, RecordedMove
from bura_rules.replay import Replay, replay
from bura_rules.variants import VARIANTS, Rules
from bura_rules.view import view_of
from bura_wire.terms import variant_to_proto

Player = Callable[[Match, int, np.random.Generator], Move]

_EXPERT = STYLES[Level.STRONG]._replace(searches=False)
"""The networks' own best move, which search betters by only a point or two in a hundred hands."""
_CAREERS = 20_000
_FIRST_SEED = 2_000_000
"""No threshold was set on these deals."""


def _seen(match: Match, seat: int, rng: np.random.Generator | None) -> InfoSet:
    return InfoSet(view_of(match, seat), model.load(), rng)


def expert(match: Match, seat: int, rng: np.random.Generator) -> Move:
    return choose_move(_seen(match, seat, rng), _EXPERT)


def beginner(match: Match, seat: int, rng: np.random.Generator) -> Move:
    return choose_move(_seen(match, seat, rng), STYLES[Level.EASY])


def follower(match: Match, seat: int, rng: np.random.Generator) -> Move:
    return advise(_seen(match, seat, None)).moves[0].move


def card_follower(match: Match, seat: int, rng: np.random.Generator) -> Move:
    """It copies the coach's card, and calls as the expert does."""
    if (own := expert(match, seat, rng)).verb in STAKE_VERBS:
        return own
    advised = (each.move for each in advise(_seen(match, seat, None)).moves)
    return next(move for move in advised if move.verb not in STAKE_VERBS)


def peeker(match: Match, seat: int, rng: np.random.Generator) -> Move:
    """It adds what the partner's cards are worth to each of the networks' six best moves."""
    assert match.hand is not None
    own, partners = expert(match, seat, rng), match.hand.held[(seat + 2) % 4]
    if own.verb in STAKE_VERBS or not partners or len((seen := _seen(match, seat, rng)).plays) < 2:
        return own
    evaluation = evaluate(seen, Budget(48, 2, 0, measures_chance=False))
    moves = list(evaluation.moves)[:6]
    gains = gains_from_seeing(seen, evaluation, partners, moves)
    return seen.plays[moves[np.argmax(gains - [evaluation.gaps[each].value for each in moves])]]


def thrower(match: Match, seat: int, rng: np.random.Generator) -> Move:
    """It plays the networks' worst card."""
    if (own := expert(match, seat, rng)).verb in STAKE_VERBS:
        return own
    seen = _seen(match, seat, rng)
    return seen.plays[list(evaluate(seen, without_search(seen)).moves)[-1]]


def play(variant: str, sides: Sequence[Player], seed: int, target: int = 11) -> Replay:
    rng, rules = np.random.default_rng(seed), Rules(VARIANTS[variant], target)
    seeds, record = Seeds(rng.bytes(32), (b"",) * rules.variant.seats), Record(rules, [])
    match = record.opening
    while not match.is_over:
        deal = seeds.deal(rules.amended_variant, match.hand_number + 1, match.next_leader)
        match = match.deal(deal)
        record.hands.append(RecordedHand(deal, moves := []))
        while match.to_act:
            seat = match.to_act[0]
            moves.append(RecordedMove(sides[seat % 2](match, seat, rng)))
            match = match.play(moves[-1].move)
    return replay(record.as_json())


def screened(replayed: Replay) -> list[Observation]:
    return list(filter(None, (observe(*each) for each in turns_to_screen(replayed.record))))


def _one(job: tuple[str, Player, Player, int]) -> tuple[list[tuple[str, Evidence]], float]:
    variant, *sides, seed = job
    replayed, began = play(variant, sides, seed), time.process_time()
    seen, seats = screened(replayed), range(VARIANTS[variant].seats)
    found = [(sides[seat % 2].__name__, evidence_of(replayed, seat, seen, "")) for seat in seats]
    return found, time.process_time() - began


def _flagged_share(
    variant: str, kind: api.FindingKind.ValueType, careers: Iterator[list[Evidence]]
) -> float:
    """A career is flagged if it would be after any of its matches."""
    test, flagged = TESTS[kind], 0
    threshold = test.threshold_in(variant_to_proto(VARIANTS[variant]))
    for _, career in zip(range(_CAREERS), careers, strict=False):
        matches = [Screened("", "partner", "opponent", each) for each in career]
        latest = (matches[:end][::-1][:MATCHES_WEIGHED] for end in range(1, len(matches) + 1))
        flagged += any(test.score(each).value >= threshold for each in latest)
    return flagged / _CAREERS


def _careers(pool: list[Evidence], matches: int, hands: int = 10**6) -> Iterator[list[Evidence]]:
    """The last match is the one in which that many hands are reached."""
    rng = random.Random(0)
    while True:
        career = rng.choices(pool, k=matches)
        before = accumulate((each.hands for each in career), initial=0)
        yield [each for each, played in zip(career, before, strict=False) if played < hands]


def measure(variant: str, matches: int, processes: ProcessPoolExecutor) -> dict[str, float]:
    tables = (
        [(expert, expert)] * 3
        + [(follower, expert)] * 2
        + [(card_follower, expert), (thrower, beginner)]
    )
    tables += [(peeker, expert)] * 2 * (is_paired := VARIANTS[variant].seats == 4)
    jobs = [
        (variant, *tables[seed % len(tables)], _FIRST_SEED + seed)
        for seed in range(matches * len(tables) // 3)
    ]
    pools, seconds = defaultdict[str, list[Evidence]](list), []
    for found, cpu_seconds in processes.map(_one, jobs):
        seconds.append(cpu_seconds)
        for name, evidence in found:
            pools[name].append(evidence)
    cases = [
        (api.FINDING_KIND_FOLLOWING, name, 4, 10**6)
        for name in ("follower", "card_follower", "expert")
    ]
    cases += [(api.FINDING_KIND_THROWING, name, 4, 10**6) for name in ("thrower", "beginner")]
    cases += [(api.FINDING_KIND_PEEKING, name, 12, 25) for name in ("peeker", "expert") * is_paired]
    return {"matches": len(jobs), "cpu_seconds_a_match": round(float(np.mean(seconds)), 2)} | {
        f"{name} flagged for {api.FindingKind.Name(kind).split('_')[-1].lower()}": _flagged_share(
            variant, kind, _careers(pools[name], *length)
        )
        for kind, name, *length in cases
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=60, help="between experts, in each variant")
    parser.add_argument("--jobs", type=int, default=2)
    asked = parser.parse_args()
    with ProcessPoolExecutor(asked.jobs) as pool:
        for name in VARIANTS:
            print(name, json.dumps(measure(name, asked.matches, pool)), flush=True)
