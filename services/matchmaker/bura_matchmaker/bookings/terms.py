"""What a player asks of a table. Players meet in the queue only if their terms are equal."""

import hashlib
import json
from typing import Any, NamedTuple

from google.protobuf.message import Message

from bura.v1 import account_pb2, game_pb2, invitation_pb2
from bura_rules.errors import Malformed
from bura_rules.house import house_of
from bura_rules.levels import Level
from bura_rules.record import Practice
from bura_rules.variants import RATED_TARGETS_TEXT, SUKHOI_SCORE, VARIANTS, Rules
from bura_serving.auth.tokens import Identity
from bura_serving.refusals import Reason, Refused
from bura_wire.terms import (
    check_clock,
    check_computer_pace,
    is_standard,
    level_from_proto,
    level_to_proto,
    rules_from_proto,
    rules_to_proto,
)

STANDARD_CLOCK = game_pb2.Clock(turn_ms=30_000, reserve_ms=60_000)
MAX_PARTNER_CODE_LENGTH = 64
PARTNER_CODE_IN_USE = "Two others have that partner code. Pick another."


class Terms(NamedTuple):
    rules: Rules
    clock: game_pb2.Clock | None
    computer_pace_ms: int
    computer_level: Level
    rated: bool
    public: bool
    load_test: bool
    practice: Practice | None = None
    record_json: str = ""
    """The position that a practice table starts from, unless it is a fork."""
    tournament: tuple[str, str] | None = None
    """The id and name of the one that the table is for."""

    @classmethod
    def asked_for(cls, options: invitation_pb2.TableOptions, caller: Identity) -> "Terms":
        usual_clock = STANDARD_CLOCK if options.rated else None
        clock = options.clock if options.HasField("clock") else usual_clock
        try:
            rules, level = rules_from_proto(options.rules), level_from_proto(options.computer_level)
            check_computer_pace(options.computer_pace_ms)
            if clock:
                check_clock(clock)
        except Malformed as error:
            raise Refused(Reason.INVALID_TERMS, str(error)) from None
        if options.rated and not is_standard(rules):
            raise Refused(
                Reason.INVALID_TERMS,
                f"A rated match keeps the standard rules, to {RATED_TARGETS_TEXT}, so that ratings "
                "compare. Play a casual match for house rules or another target.",
            )
        rules = rules._replace(sukhoi=rules.sukhoi and rules.target > SUKHOI_SCORE)
        load_test = caller.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST
        rated = options.rated and not load_test
        return cls(rules, clock, options.computer_pace_ms, level, rated, options.public, load_test)

    @property
    def listing(self) -> str:
        """Which list of live tables its table is in."""
        return "test" if self.load_test else "public" if self.public else "private"

    @property
    def forbids_help(self) -> bool:
        """Whether the coach, practice and the trainer are closed to its players."""
        return self.rated or self.tournament is not None

    def without_computer_settings(self) -> "Terms":
        """The computer's settings must not keep people in different pools."""
        return self._replace(computer_pace_ms=0, computer_level=Level.NORMAL)

    def as_options(self) -> invitation_pb2.TableOptions:
        return invitation_pb2.TableOptions(
            rules=rules_to_proto(self.rules),
            clock=self.clock,
            rated=self.rated,
            public=self.public,
            computer_pace_ms=self.computer_pace_ms,
            computer_level=level_to_proto(self.computer_level),
        )

    def encode(self) -> str:
        """Equal terms give equal text, which names their pool in the queue."""
        stored = self._asdict() | self.rules._asdict()
        del stored["rules"]
        stored |= {
            "variant": self.rules.variant.name,
            "house": self.rules.house.as_json(),
            "clock": self.clock and [self.clock.turn_ms, self.clock.reserve_ms],
            "computer_level": self.computer_level.value,
        }
        return json.dumps(stored, separators=(",", ":"), sort_keys=True)

    @classmethod
    def decode(cls, text: str) -> "Terms":
        stored = json.loads(text)
        variant, clock = VARIANTS[stored["variant"]], stored["clock"]
        house = house_of(variant, stored["house"])
        return cls(
            Rules(variant, stored["target"], stored["sukhoi"], stored["raises"], house),
            clock and game_pb2.Clock(turn_ms=clock[0], reserve_ms=clock[1]),
            stored["computer_pace_ms"],
            Level(stored["computer_level"]),
            stored["rated"],
            stored["public"],
            stored["load_test"],
            stored["practice"] and Practice(*stored["practice"]),
            stored["record_json"],
            stored["tournament"] and tuple(stored["tournament"]),
        )


def options_in(message: Message, **defaults: Any) -> invitation_pb2.TableOptions:
    """From a request or a table, whichever of the options it has under the same names."""
    given = {field.name: value for field, value in message.ListFields()}
    names = invitation_pb2.TableOptions.DESCRIPTOR.fields_by_name
    return invitation_pb2.TableOptions(**defaults | {n: v for n, v in given.items() if n in names})


def partner_digest(text: str, terms: Terms) -> str:
    if not (code := "".join(text.split()).casefold()):
        return ""
    if terms.rules.variant.seats != 4:
        raise Refused(Reason.INVALID_TERMS, "Only two-vs-two has partners.")
    if len(text) > MAX_PARTNER_CODE_LENGTH:
        sentence = f"A partner code has at most {MAX_PARTNER_CODE_LENGTH} characters."
        raise Refused(Reason.INVALID_TERMS, sentence)
    return hashlib.sha256(code.encode()).hexdigest()[:24]
