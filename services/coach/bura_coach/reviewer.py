"""Reviewing a record on the workers, a decision at a time."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeVar

from bura.v1 import coach_pb2, replay_pb2
from bura_coach.engine.knowledge.beliefs import ShouldStop
from bura_coach.engine.reviewing.judging import Decision, PlayedTurn, turns_of
from bura_coach.engine.reviewing.review import Judgements, summarise
from bura_coach.review_messages import decision_message, review_message
from bura_coach.workers.fair_queue import Priority
from bura_coach.workers.pool import Steps, Workers
from bura_rules.errors import RulesError
from bura_rules.replay import Replay, replay_json
from bura_serving.refusals import Reason, Refused
from bura_wire.terms import rules_to_proto

T = TypeVar("T")

_MOVES_A_STEP = 100
_MOST_WORKERS = 4
"""For one caller. Python's share of a search cannot run in parallel, so more gain little."""


class Share(NamedTuple):
    """Whose share of the workers a review is made in, and until when."""

    workers: Workers
    account: str
    deadline: float

    async def run(self, work: Callable[[ShouldStop], Steps[T]]) -> T:
        return await self.workers.run_in_steps(work, self.account, Priority.REVIEW, self.deadline)


class Reviewer:
    """One caller's review. Callers who ask about one match may share its `Judgements`."""

    def __init__(
        self, share: Share, replayed: Replay, turns: list[PlayedTurn], judgements: Judgements
    ) -> None:
        self.turns = turns
        self.rules = replayed.record.rules
        self._share = share
        self._replayed = replayed
        self._judgements = judgements

    @classmethod
    async def of(cls, record_json: str, share: Share, judgements: Judgements) -> "Reviewer":
        def read(_: ShouldStop) -> Steps[Reviewer]:
            try:
                replayed = replay_json(record_json)
            except RulesError as error:
                raise Refused(Reason.BAD_RECORD, str(error)) from None
            return cls(
                share, replayed, (yield from _in_steps(turns_of(replayed.record))), judgements
            )

        return await share.run(read)

    @property
    def decisions(self) -> list[Decision]:
        return self._judgements.of(self.turns)

    def choices_of(self, seat: int) -> list[PlayedTurn]:
        return [turn for turn in self.turns if turn.move.seat == seat and turn.had_choice]

    async def judge(self, turns: list[PlayedTurn]) -> list[Decision]:
        """On as many workers as are idle. Some are missing only if the deadline has come."""
        judgements = self._judgements

        async def take_part() -> None:
            with suppress(Refused):  # What a shed job leaves is done below, or refused there.
                await self._share.run(partial(judgements.judge_new, turns))

        count = min(max(1, self._share.workers.idle), _MOST_WORKERS, len(turns))
        await asyncio.gather(*(take_part() for _ in range(count)))
        if len(judgements.of(turns)) < len(turns) and time.monotonic() < self._share.deadline:
            await self._share.run(partial(judgements.judge_rest, turns))
        return judgements.of(turns)

    async def hands(
        self, first_seat: int, language: str
    ) -> AsyncGenerator[replay_pb2.ReviewedHand, None]:
        """That seat's moves, hand by hand, and then the others'. It ends early at the deadline."""
        if first_seat >= (count := self.rules.variant.seats):
            raise Refused(Reason.MALFORMED_REQUEST, f"That match has seats 0 to {count - 1}.")
        others = [seat for seat in range(count) if seat != first_seat]
        sent = 0
        for seats in [first_seat], others:
            theirs = [turn for turn in self.turns if turn.move.seat in seats]
            for hand, in_hand in groupby(theirs, lambda turn: turn.hand):
                decisions = await self.judge(turns := list(in_hand))
                if len(decisions) < len(turns):
                    return
                sent += len(decisions)
                yield replay_pb2.ReviewedHand(
                    hand=hand,
                    seats=seats,
                    decisions=[decision_message(each, language) for each in decisions],
                    judged_count=sent,
                    total_count=len(self.turns),
                    rules=rules_to_proto(self.rules),
                )

    async def whole(self, language: str) -> coach_pb2.ReviewMatchResponse:
        """A long match is put into words as it goes, so that little is left at a deadline."""
        decisions: list[Decision] = []
        messages: list[coach_pb2.Decision] = []

        def write(_: ShouldStop) -> Steps[None]:
            yield from ()
            messages.extend([decision_message(d, language) for d in decisions[len(messages) :]])

        def sum_up(should_stop: ShouldStop) -> Steps[coach_pb2.ReviewMatchResponse]:
            yield from write(should_stop)
            review = summarise(self._replayed, decisions)
            return review_message(review, messages, self.rules, len(decisions) == len(self.turns))

        for start in range(0, len(self.turns), _MOVES_A_STEP):
            if len(decisions) < start:
                break
            if decisions:
                await self._share.run(write)
            decisions += await self.judge(self.turns[start : start + _MOVES_A_STEP])
        return await self._share.run(sum_up)


def _in_steps(items: Iterable[T]) -> Steps[list[T]]:
    found = []
    for item in items:
        found.append(item)
        if not len(found) % _MOVES_A_STEP:
            yield
    return found
