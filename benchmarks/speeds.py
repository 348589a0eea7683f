"""Replaying, starting, playouts and advice."""

import asyncio
import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.rig import load
from bura_cli.hosting.separate_stack import separate_stack
from bura_coach.engine.kernel.playouts import try_with_greedy, try_with_networks
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_loadtest.plan import Plan
from bura_rules.fair_deal import Seeds
from bura_rules.match import Match
from bura_rules.record import Record, RecordedHand, RecordedMove
from bura_rules.variants import FIVE_CARD, VARIANTS, Rules
from bura_rules.view import view_of

_BURA = Path(sys.executable).with_name("bura")


def _random_record(rules: Rules, rng: random.Random) -> Record:
    seeds, match, hands = Seeds(rng.randbytes(32), (b"",) * rules.variant.seats), Match(rules), []
    while not match.is_over:
        deal = seeds.deal(rules.variant, match.hand_number + 1, match.next_leader)
        match, moves = match.deal(deal), []
        while match.to_act:
            moves.append(RecordedMove(rng.choice(match.legal_moves())))
            match = match.play(moves[-1].move)
        hands.append(RecordedHand(deal, moves))
    return Record(rules, hands, seeds=seeds)


async def replay() -> dict[str, Any]:
    """The whole command, start-up and the check of each deal included."""
    rng = random.Random(1)
    every_rules = [Rules(variant, raises=False) for variant in VARIANTS.values()]
    records = [_random_record(rules, rng) for rules in every_rules * 200]
    moves = sum(len(hand.moves) for record in records for hand in record.hands)
    lines = "".join(json.dumps(record.as_json()) + "\n" for record in records).encode()
    began, pipe = time.perf_counter(), asyncio.subprocess.PIPE
    command = await asyncio.create_subprocess_exec(_BURA, "replay", "-", stdin=pipe, stdout=pipe)
    await command.communicate(lines)
    assert command.returncode == 0
    return {"moves": moves, "moves_per_second": round(moves / (time.perf_counter() - began))}


async def start_up() -> dict[str, Any]:
    """From a warm `bura up` to its ready line."""
    times = []
    with tempfile.TemporaryDirectory() as data:
        for _ in range(6):
            began = time.perf_counter()
            flags = ("--port", "0", "--http-port", "0", "--data", data)
            up = await asyncio.create_subprocess_exec(
                _BURA, "up", *flags, stdout=asyncio.subprocess.PIPE
            )
            assert up.stdout
            await up.stdout.readuntil(b"ready")
            times.append(time.perf_counter() - began)
            up.terminate()
            await up.communicate()
    return {"median_seconds": round(statistics.median(times[1:]), 2)}


async def playouts() -> dict[str, Any]:
    """Whole five-card hands a second on one core, from the first lead."""
    rng, rules = np.random.default_rng(1), Rules(FIVE_CARD, raises=False)
    counts, seconds = {"greedy": 0, "model": 0}, {"greedy": 0.0, "model": 0.0}
    for number in range(41):
        match = Match(rules).deal(Seeds(bytes([number]), ()).deal(FIVE_CARD, 1, None))
        info_set = InfoSet(view_of(match, match.to_act[0]), model.load(), rng)
        moves, deals = np.array(list(info_set.plays)), info_set.sample_deals(10_000, memory=0)[0]
        began = time.process_time()
        try_with_greedy(deals, moves, info_set.scratch)
        between = time.process_time()
        try_with_networks(info_set.model.networks, deals[:50], moves, 99, info_set.scratch)
        if number:  # The first loads the kernel.
            seconds["greedy"] += between - began
            seconds["model"] += time.process_time() - between
            counts["greedy"] += len(deals) * len(moves)
            counts["model"] += 50 * len(moves)
    return {name: round(counts[name] / seconds[name]) for name in counts}


async def advice() -> dict[str, Any]:
    """Five-card advice a second from one-worker coaches, asked for more than they can give."""
    figures = {}
    for coaches in (1, 2):
        settings = {"coach_workers": 1, "coach_queue": 16}
        async with separate_stack(coaches=coaches, settings=settings) as stack:
            run = await load(stack, Plan(0, 20, "five-card", advice_rate=100 * coaches))
        given, shed = (run.results.counts[name] for name in ("advice", "advice_shed"))
        figures[f"{coaches} coach"] = {"a_second": round(given / run.results.seconds), "shed": shed}
    return figures
