"""A reservation of a table for its players, from pairing until the match's result."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from bura.internal.v1 import hosting_pb2
from bura.v1 import account_pb2, matchmaker_pb2, table_pb2
from bura_matchmaker.bookings.terms import Terms
from bura_matchmaker.players import Profile
from bura_rules.variants import Variant
from bura_wire.practice import practice_to_proto
from bura_wire.terms import level_to_proto, rules_to_proto, tournament_to_proto
from bura_wire.times import time_to_proto


class Entrant(NamedTuple):
    """A person or the computer, in a ticket, an invitation or a booking."""

    id: str
    name: str
    kind: int = account_pb2.ACCOUNT_KIND_UNSPECIFIED
    rating: int = 0
    """0 for the computer, and for a person who came while the players service was away."""

    @classmethod
    def of(cls, account: Profile, variant: Variant) -> "Entrant":
        return cls(account.id, account.name, account.kind, account.standing_in(variant).rating)

    @property
    def is_bot(self) -> bool:
        return self.kind == account_pb2.ACCOUNT_KIND_BOT

    def as_message(self) -> table_pb2.Player:
        return table_pb2.Player(
            account_id=self.id,
            name=self.name,
            computer=not self.id,
            kind=account_pb2.AccountKind.ValueType(self.kind),
            rating=self.rating,
        )


COMPUTER = Entrant("", "Computer")


class Booking(NamedTuple):
    table_id: str
    terms: Terms
    players: tuple[Entrant, ...]
    secret_hash: str | None = None
    """None until the table is known to exist."""
    booked_ms: int = 0
    allows_claims: bool = False
    rematch_of: str = ""
    mutes: Sequence[Sequence[int]] = ()
    """For each block among its players, the blocker's seat and the other's."""
    alerted_seats: int = 0
    """The seats that the table waits for and that are not at it, as a bit mask."""
    is_dealt: bool = False
    is_pairing: bool = False
    """Whether the queue paired its people, so that aborting it is a strike."""
    requests: Mapping[str, Sequence[str]] = {}
    """By account, digests of the request ids under which it searched for this table."""
    untold: Collection[str] = ()
    """The accounts to which no search has sent their seat."""

    @classmethod
    def decode(cls, text: bytes) -> "Booking":
        stored = json.loads(text)
        players = tuple(Entrant(**player) for player in stored["players"])
        terms = Terms.decode(stored["terms"])
        return cls(
            stored["id"],
            terms,
            players,
            stored.get("secret_hash"),
            stored["at"],
            allows_claims=stored["allows_claims"],
            rematch_of=stored["rematch_of"],
            mutes=tuple(stored["mutes"]),
            alerted_seats=stored["alert"]["seats"],
            is_dealt=stored["alert"]["dealt"],
            is_pairing=stored.get("is_pairing", False),
            requests=stored.get("requests", {}),
            untold=stored.get("untold", ()),
        )

    @property
    def people(self) -> list[str]:
        return [player.id for player in self.players if player.id]

    def as_json(self) -> dict[str, Any]:
        """What `Seating.book`, in seating.lua, takes."""
        players = [player._asdict() for player in self.players]
        return {
            "id": self.table_id,
            "terms": self.terms.encode(),
            "listing": self.terms.listing,
            "players": players,
            "allows_claims": self.allows_claims,
            "rematch_of": self.rematch_of,
        }

    def as_table_options(self) -> hosting_pb2.TableOptions:
        return hosting_pb2.TableOptions(
            allow_claims=self.allows_claims,
            rematch_of=self.rematch_of,
            mutes=[hosting_pb2.Mute(listener=one, speaker=other) for one, other in self.mutes],
        )

    def as_table(self) -> table_pb2.Table:
        terms = self.terms
        return table_pb2.Table(
            id=self.table_id,
            rules=rules_to_proto(terms.rules),
            players=[player.as_message() for player in self.players],
            clock=terms.clock,
            computer_pace_ms=terms.computer_pace_ms,
            computer_level=level_to_proto(terms.computer_level),
            secret_hash=self.secret_hash or "",
            rated=terms.rated,
            public=terms.public,
            practice=terms.practice and practice_to_proto(terms.practice),
            tournament=terms.tournament and tournament_to_proto(terms.tournament),
        )

    def as_listed(self) -> matchmaker_pb2.ListedTable:
        opened_at = time_to_proto(self.booked_ms / 1000)
        return matchmaker_pb2.ListedTable(table=self.as_table(), opened_at=opened_at)

    def seating_of(self, account_id: str) -> matchmaker_pb2.Seating | None:
        ids = [player.id for player in self.players]
        if account_id not in ids:
            return None
        return matchmaker_pb2.Seating(
            table_id=self.table_id,
            seat=ids.index(account_id),
            rules=rules_to_proto(self.terms.rules),
            secret_hash=self.secret_hash or "",
            practice=self.terms.practice and practice_to_proto(self.terms.practice),
        )
