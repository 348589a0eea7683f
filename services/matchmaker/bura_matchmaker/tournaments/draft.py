"""A change to a tournament, while it is being decided. Pure."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.tournaments.entry import Entry
from bura_matchmaker.tournaments.plan import Plan
from bura_serving.refusals import Refused


class Limit(NamedTuple):
    """Counted as the change is stored, so that others' changes to the count are no conflict."""

    index_name: str
    prefix: str
    most: int
    """Of the index's members with that prefix, once the change has added one."""
    refusal: Refused | None
    """None if the change should be decided again."""


@dataclass
class Draft:
    """The tournament and only the entries that the change concerns. Edits alter it in place."""

    plan: Plan
    entries: list[Entry] = field(default_factory=list)
    new_number: int = 0
    """Drawn for a new entry, if one was asked for."""
    limits: list[Limit] = field(default_factory=list)
    unless_maintenance: bool = False
    successor: Plan | None = None
    booking: Booking | None = None
    ended_table_id: str | None = None
    matches_counted: int = 0
    saved_version: int = 0
    """SQL's, for a tournament that is brought back from there."""

    def __post_init__(self) -> None:
        self.plan = self.plan.advanced()

    def entry_of(self, account_id: str) -> Entry | None:
        """None too once the tournament is over, when no entry changes any more."""
        found = (each for each in self.entries if account_id in each.accounts)
        return None if self.plan.is_over else next(found, None)
