"""A player in a tournament, or a pair, and its results. Pure."""

from pydantic import BaseModel, Field

from bura.v1 import account_pb2, table_pb2
from bura.v1 import tournament_pb2 as api
from bura_matchmaker.tournaments.plan import Plan


class Member(BaseModel):
    """It has no name, so that a name has one place to be erased from."""

    id: str
    kind: int
    rating: int
    """When last paired."""
    pause: int = api.PAUSE_CAUSE_UNSPECIFIED
    is_banned: bool = False
    is_disqualified: bool = False
    """By an operator, from this tournament alone."""

    @property
    def is_barred(self) -> bool:
        return self.is_banned or self.is_disqualified


class Entry(BaseModel):
    number: str
    """Nine digits, in the order of entry."""
    code: str = ""
    """The digest of its partner code."""
    players: list[Member]
    matches: list[tuple[str, int, bool]] = []
    """The latest, each as its table's id, its points and whether it was a walkover."""
    score: int = 0
    wins: int = 0
    losses: int = 0
    streak: int = 0
    performance_sum: int = 0
    table_id: str = ""
    """Until that match's result is counted."""
    opponent: str = ""
    """The number of the last."""
    rank: str = ""
    """Its member of the index of places, once it has all its players."""
    queued: str = ""
    """Its member of the index of those that want a match, while it does."""
    stored: str = Field(default="", exclude=True)
    """As it was read, which a change is compared with."""

    @classmethod
    def numbered(cls, number: int, code: str) -> "Entry":
        return cls(number=f"{number:09d}", code=code, players=[])

    @classmethod
    def decode(cls, stored: str | bytes) -> "Entry":
        entry = cls.model_validate_json(stored)
        entry.stored = stored.decode() if isinstance(stored, bytes) else stored
        return entry

    def encode(self) -> str:
        """Empty once everyone has left it."""
        return self.model_dump_json(exclude_defaults=True) if self.players else ""

    @property
    def accounts(self) -> tuple[str, ...]:
        return tuple(each.id for each in self.players)

    @property
    def is_barred(self) -> bool:
        """A pair's points were won together, so it goes for both."""
        return any(each.is_barred for each in self.players)

    @property
    def performance(self) -> int:
        return max(0, self.performance_sum // max(1, self.wins + self.losses))

    @property
    def merit(self) -> str:
        """The best sorts first."""
        return f"{9_999_999 - self.score:07d}|{99_999 - self.performance:05d}|{self.number}"

    @property
    def waiting_since(self) -> int:
        return int(self.queued.split("|")[1])

    def member(self, account_id: str) -> Member:
        return self.players[self.accounts.index(account_id)]

    def reindex(self, plan: Plan) -> None:
        is_whole = len(self.players) == plan.side_size
        self.rank = f"{plan.id}|{'~' * self.is_barred}{self.merit}" if is_whole else ""
        if not is_whole or self.table_id or any(each.pause for each in self.players):
            self.queued = ""
        elif not self.queued:
            since = plan.now if plan.has_started else plan.starts
            self.queued = f"{plan.id}|{since:015d}|{','.join(self.accounts)}|{self.number}"

    def as_message(self, place: int) -> api.TournamentEntry:
        """As in a tournament that is over. Its players have no names yet."""
        return api.TournamentEntry(
            place=place,
            players=[
                table_pb2.Player(
                    account_id=each.id,
                    kind=account_pb2.AccountKind.ValueType(each.kind),
                    rating=each.rating,
                )
                for each in self.players
            ],
            score=self.score,
            performance=self.performance,
            wins=self.wins,
            losses=self.losses,
            streak=self.streak,
            pauses=[api.PauseCause.ValueType(each.pause) for each in self.players],
            matches=[
                api.ScoredMatch(table_id=table_id, points=points, walkover=is_walkover)
                for table_id, points, is_walkover in self.matches
            ],
            disqualified=self.is_barred,
        )

    def as_shown(
        self, plan: Plan, place: int, is_absent: bool, is_opening: bool
    ) -> api.TournamentEntry:
        """With what it is doing. Its table is shown only once that is open."""
        message = self.as_message(place)
        if plan.is_over:
            return message
        message.table_id = "" if is_opening else self.table_id
        if not self.rank:
            message.state = api.ENTRY_STATE_AWAITING_PARTNER
        elif message.table_id:
            message.state = api.ENTRY_STATE_PLAYING
        elif any(message.pauses):
            message.state = api.ENTRY_STATE_PAUSED
        else:
            message.state = api.ENTRY_STATE_ABSENT if is_absent else api.ENTRY_STATE_WAITING
        return message
