"""What a player asks of a table. Players meet in the queue only if their terms are equal."""

import json
from typing import NamedTuple

from bura.v1 import game_pb2
from bura_rules.errors import Malformed
from bura_rules.levels import Level
from bura_rules.variants import SUKHOI_SCORE, VARIANTS, Rules
from bura_serving.refusals import Reason, Refused
from bura_wire.terms import check_clock, check_computer_pace, level_from_proto, rules_from_proto

STANDARD_CLOCK = game_pb2.Clock(turn_ms=30_000, reserve_ms=60_000)


class Terms(NamedTuple):
    rules: Rules
    clock: game_pb2.Clock | None
    computer_pace_ms: int = 0
    computer_level: Level = Level.NORMAL

    @classmethod
    def asked_for(
        cls,
        rules: game_pb2.Rules,
        clock: game_pb2.Clock | None,
        computer_pace_ms: int = 0,
        computer_level: game_pb2.Level.ValueType = game_pb2.LEVEL_NORMAL,
    ) -> "Terms":
        try:
            asked = rules_from_proto(rules)
            level = level_from_proto(computer_level)
            check_computer_pace(computer_pace_ms)
            if clock:
                check_clock(clock)
        except Malformed as error:
            raise Refused(Reason.INVALID_TERMS, str(error)) from None
        sukhoi_matters = asked.target > SUKHOI_SCORE
        return cls(
            asked._replace(sukhoi=asked.sukhoi and sukhoi_matters), clock, computer_pace_ms, level
        )

    def encode(self) -> str:
        variant, *options = self.rules
        clock = self.clock and [self.clock.turn_ms, self.clock.reserve_ms]
        return json.dumps(
            [variant.name, *options, clock, self.computer_pace_ms, self.computer_level.value],
            separators=(",", ":"),
        )

    @classmethod
    def decode(cls, text: str) -> "Terms":
        variant, target, sukhoi, raises, clock, pace_ms, level = json.loads(text)
        return cls(
            Rules(VARIANTS[variant], target, sukhoi, raises),
            clock and game_pb2.Clock(turn_ms=clock[0], reserve_ms=clock[1]),
            pace_ms,
            Level(level),
        )
