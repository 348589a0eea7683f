"""Which matches a bot agrees to. Pure."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from bura.v1 import account_pb2, invitation_pb2, table_pb2, tournament_pb2
from bura_client import house_of
from bura_rules.variants import VARIANTS
from bura_wire.terms import variant_to_proto

Terms = invitation_pb2.TableOptions | tournament_pb2.TournamentOptions


class Mode(Enum):
    ANY = "any"
    RATED = "rated"
    CASUAL = "casual"


class Opponents(Enum):
    ANY = "any"
    PEOPLE = "people"
    BOTS = "bots"


class Objection(NamedTuple):
    reason: str
    """As `Invitation.decline` takes it."""
    cause: str
    """For the log: mostly the flag that made the rule."""


class Policy(NamedTuple):
    variants: list[str]
    house_rules: bool
    mode: Mode
    opponents: Opponents
    unclocked: bool
    min_turn: float
    max_turn: float
    max_reserve: float
    tables: int
    per_challenger: int

    def objection_to_offer(
        self, offer: invitation_pb2.Invitation, own_id: str, taken: Sequence[set[str]]
    ) -> Objection | None:
        """`taken` has the other players' ids for each table that the bot has, or has promised."""
        others = others_among((seat.player for seat in offer.seats), own_id)
        if objection := self._objection_to_terms(offer.options):
            return objection
        # The bot's own acceptance is what turns claims on in a rematch.
        if not (offer.options.HasField("clock") or offer.options.allow_claims or offer.rematch_of):
            return Objection("clock", "it has no clock and allows no claims")
        kinds = {each.kind == account_pb2.ACCOUNT_KIND_BOT for each in others.values()}
        if self.opponents is Opponents.PEOPLE and True in kinds:
            return Objection("no-bots", "--opponents")
        if self.opponents is Opponents.BOTS and False in kinds:
            return Objection("", "--opponents")
        if len(taken) >= self.tables:
            return Objection("later", "--tables")
        if any(sum(other in each for each in taken) >= self.per_challenger for other in others):
            return Objection("later", "--per-challenger")
        return None

    def admits_tournament(self, options: tournament_pb2.TournamentOptions) -> bool:
        admissions = {
            Opponents.ANY: (tournament_pb2.ADMISSION_BOTS, tournament_pb2.ADMISSION_BOTH),
            Opponents.BOTS: (tournament_pb2.ADMISSION_BOTS,),
            Opponents.PEOPLE: (),
        }[self.opponents]
        return options.admission in admissions and not self._objection_to_terms(options)

    def _objection_to_terms(self, terms: Terms) -> Objection | None:
        if terms.rules.variant not in [variant_to_proto(VARIANTS[name]) for name in self.variants]:
            return Objection("rules", "--variant")
        if house_of(terms.rules) and not self.house_rules:
            return Objection("rules", "--no-house-rules")
        if self.mode is (Mode.CASUAL if terms.rated else Mode.RATED):
            return Objection(f"{self.mode.value}-only", "--mode")
        if not terms.HasField("clock"):
            return None if self.unclocked else Objection("clock", "--no-unclocked")
        if terms.clock.turn_ms < self.min_turn * 1000:
            return Objection("clock", "--min-turn")
        if terms.clock.turn_ms > self.max_turn * 1000:
            return Objection("clock", "--max-turn")
        if terms.clock.reserve_ms > self.max_reserve * 1000:
            return Objection("clock", "--max-reserve")
        return None


def others_among(players: Iterable[table_pb2.Player], own_id: str) -> dict[str, table_pb2.Player]:
    """By account id. It leaves out the computer, and free seats."""
    return {each.account_id: each for each in players if each.account_id not in ("", own_id)}
