"""An invitation, a challenge or a rematch, as it is stored, and how it may change. Pure."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from bura.v1 import invitation_pb2 as api
from bura.v1.account_pb2 import ACCOUNT_KIND_BOT
from bura_matchmaker.bookings.booking import COMPUTER, Booking, Entrant
from bura_matchmaker.bookings.terms import Terms
from bura_serving.calls.text import ERASED_NAME
from bura_serving.refusals import Reason, Refused

KEEP_SECONDS = 3600
"""After its last change."""
_OUTCOME_MS = 60_000
"""How long its players' streams go on showing one that needs no more from them."""
_MAX_DECLINES = 3


class Attendance(NamedTuple):
    """What is so, at `now_ms`, of an invitation's players."""

    now_ms: int
    present: set[str]
    online: set[str]
    blocked: set[str]
    """Those whom a block parts from the caller."""
    held_by: dict[str, str]
    """For those who must first finish another match, its table."""
    rated_since: dict[str, int]


class Cancellation(NamedTuple):
    cause: int
    account_id: str
    decline_reason: int = api.DECLINE_REASON_UNSPECIFIED


def player_blocked() -> Refused:
    """It does not say who blocked whom."""
    return Refused(Reason.PLAYER_BLOCKED, "You cannot be seated with that player.")


class Invitation(BaseModel):
    origin: str
    """The request that made it, or the table that it is the rematch of."""
    encoded_terms: str
    seats: list[Entrant | None]
    table_id: str
    host_id: str = ""
    awaited: list[str] = []
    """Those with a seat kept for them, who have yet to accept."""
    start_when_full: bool = False
    has_started: bool = False
    is_called_off: bool = False
    needs_presence: bool = False
    allows_claims: bool = False
    is_listed: bool = False
    challenged_id: str = ""
    expires_ms: int = 0
    """Set while it is a challenge's offer, which needs both its players."""
    changed_ms: int = 0
    attending: dict[str, int] = {}
    """Those whose presence is needed, and when each joined."""
    provisional: list[str] = []
    cancellation: Cancellation | None = None
    declines: int = 0
    # These are not stored, or a player who came or went would rewrite all their invitations.
    absent: tuple[str, ...] = Field(default=(), exclude=True)
    playing: tuple[str, ...] = Field(default=(), exclude=True)

    @property
    def terms(self) -> Terms:
        return Terms.decode(self.encoded_terms)

    @property
    def is_open(self) -> bool:
        return not (self.has_started or self.is_called_off)

    @property
    def is_rematch(self) -> bool:
        return not self.host_id

    @property
    def is_ready(self) -> bool:
        return self.is_open and self.start_when_full and all(self.seats) and not self._missing()

    @property
    def people(self) -> list[str]:
        return [each.id for each in self.seats if each and each.id]

    @property
    def joined(self) -> list[str]:
        return [each for each in self.people if each not in self.awaited]

    @property
    def has_attended_offer(self) -> bool:
        """Whether it is a rematch that a player has offered or accepted with `needs_presence`."""
        return self.is_rematch and bool(self.attending)

    @property
    def leaving_when_rated(self) -> dict[str, int]:
        """Those who give up their seat by sitting down at a rated table, and when each joined."""
        bots = {each.id for each in self.seats if each and each.is_bot}
        return {each: joined for each, joined in self.attending.items() if each not in bots}

    @property
    def avoids_bots(self) -> bool:
        """A person who lists a table has not chosen who comes, and so has agreed to no bot."""
        return self.is_listed and any(
            each and each.id == self.host_id and not each.is_bot for each in self.seats
        )

    @property
    def booking(self) -> Booking:
        players = tuple(player or COMPUTER for player in self.seats)
        terms = self.terms._replace(rated=self.terms.rated and COMPUTER not in players)
        return Booking(
            self.table_id,
            terms,
            players,
            allows_claims=self.allows_claims or self.has_attended_offer,
            rematch_of=self.origin if self.is_rematch else "",
        )

    def members(self, now_ms: int) -> list[str]:
        """Those whose account streams show it."""
        has_outcome = self.has_started or self.cancellation is not None
        is_recent = has_outcome and now_ms < self.changed_ms + _OUTCOME_MS
        return self.people if (self.is_open and self.joined) or is_recent else []

    def is_in_lobby(self, attendance: Attendance) -> bool:
        has_room = self.is_open and not all(self.seats)
        return (
            self.is_listed and has_room and self.host_id in attendance.online and not self.playing
        )

    def next_review_ms(self, now_ms: int) -> int | None:
        """When time alone will next change it, or whose streams show it."""
        if not self.members(now_ms):
            return None
        if not (self.is_open and self.joined):
            return self.changed_ms + _OUTCOME_MS
        # A player's call that changes nothing still makes it last longer.
        return self.expires_ms or max(self.changed_ms + KEEP_SECONDS * 1000, now_ms + _OUTCOME_MS)

    def is_changed_by(self, edit: Callable[["Invitation"], None]) -> bool:
        """Makes the edit, and returns whether there is anything new to store."""
        before = self.model_dump_json()
        edit(self)
        return self.model_dump_json() != before

    def note_attendance(self, at: Attendance) -> None:
        people = self.people if self.is_open else []
        self.absent = tuple(each for each in people if each not in at.present)
        # The match before a rematch is over, even if its result has yet to arrive.
        self.playing = tuple(e for e in people if at.held_by.get(e) not in (None, self.origin))

    def join(self, player: Entrant, seat: int | None, at: Attendance, needs_presence: bool) -> None:
        own = self._seat_of(player.id)
        if self.has_started and own is not None and seat in (None, own):
            return
        self._check_open()
        self._check_seat(seat or 0)
        open_seats = [own] * (own is not None) + [
            n for n, each in enumerate(self.seats) if not each
        ]
        chosen = next(iter(open_seats), None) if seat is None else seat
        if chosen is None or chosen not in open_seats:
            raise Refused(
                Reason.SEAT_TAKEN, f"{'Every' if seat is None else 'That'} seat is taken."
            )
        if at.blocked and player.id not in self.joined:
            raise player_blocked()
        if player.is_bot and self.avoids_bots and own is None:
            raise Refused(Reason.NOT_ADMITTED, "A table that a person has listed is for people.")
        if own is not None:
            self.seats[own] = None
        self.seats[chosen] = player
        self.awaited = [each for each in self.awaited if each != player.id]
        self.cancellation = None
        if player.id == self.challenged_id and len(self.seats) > 2:
            self.expires_ms = 0  # The other seats take as long to fill as any invitation's.
        if needs_presence or self.needs_presence:
            self.attending.setdefault(player.id, at.now_ms)

    def mark_rating(self, account_id: str, is_provisional: bool) -> None:
        others = [each for each in self.provisional if each != account_id and each in self.people]
        self.provisional = sorted(others + [account_id] * is_provisional)

    def leave(self, account_id: str) -> None:
        if account_id not in self.people or self.is_called_off:
            return
        self._check_open()
        if self.is_rematch:
            self._call_off(Cancellation(api.CANCELLATION_CAUSE_WITHDRAWN, account_id))
        elif account_id in self.awaited:
            self.decline(account_id, api.DECLINE_REASON_UNSPECIFIED)
        else:
            self._give_up_seat(Cancellation(api.CANCELLATION_CAUSE_WITHDRAWN, account_id))

    def decline(self, account_id: str, reason: int) -> None:
        declined = Cancellation(api.CANCELLATION_CAUSE_DECLINED, account_id, reason)
        if self.cancellation and self.cancellation[:2] == declined[:2]:
            return
        self._check_open()
        if account_id not in self.awaited:
            raise Refused(Reason.NOT_INVITED, "No seat there is waiting for your answer.")
        if self.is_rematch and not self.joined:
            return
        self.declines += 1
        if self.is_rematch and self.declines < _MAX_DECLINES:
            self.awaited, self.attending, self.cancellation = self.people, {}, declined
        else:
            self._call_off(declined)

    def withdraw(self, account_id: str) -> None:
        if not self.is_rematch:
            raise Refused(Reason.MALFORMED_REQUEST, "That is no rematch. Leave it instead.")
        if account_id in self.joined and not self.is_called_off:
            self._check_open()
            self._give_up_seat(Cancellation(api.CANCELLATION_CAUSE_WITHDRAWN, account_id))

    def free_seat(self, host_id: str, account_id: str) -> None:
        self._check_host(host_id, "free a seat")
        if account_id == host_id:
            raise Refused(Reason.MALFORMED_REQUEST, "The host leaves by calling it off.")
        self._check_open()
        if account_id in self.awaited:
            self.leave(host_id)
        elif account_id in self.people:
            self.leave(account_id)

    def assign_seat(self, host_id: str, account_id: str, seat: int) -> None:
        self._check_host(host_id, "move a player")
        self._check_open()
        self._check_seat(seat)
        if (own := self._seat_of(account_id)) is None:
            raise Refused(Reason.NOT_INVITED, "That player has no seat here.")
        self.seats[own], self.seats[seat] = self.seats[seat], self.seats[own]

    def set_listed(self, host_id: str, is_listed: bool) -> None:
        self._check_host(host_id, "list the table")
        self.is_listed = is_listed

    def part(self, blocker_id: str, blocked_id: str) -> None:
        if not self.is_open or not {blocker_id, blocked_id} <= set(self.people):
            return
        if blocker_id == self.host_id:
            self.free_seat(blocker_id, blocked_id)
        else:
            self.leave(blocker_id)

    def remove(self, account_id: str, is_gone: bool) -> None:
        """For an account that is banned, or gone and so to be nameless."""
        if self.is_open and account_id in self.people:
            removed = Cancellation(api.CANCELLATION_CAUSE_REMOVED, account_id)
            (self._call_off if self.is_rematch else self._give_up_seat)(removed)
        if is_gone:
            self._replace_in_seat(account_id, name=ERASED_NAME)

    def rename(self, account_id: str, name: str, kind: int) -> None:
        """For a guest who has registered since sitting down, perhaps as a bot."""
        if not self.is_open or (seat := self._seat_of(account_id)) is None:
            return
        before = self.seats[seat]
        self._replace_in_seat(account_id, name=name, kind=kind)
        is_new_bot = kind == ACCOUNT_KIND_BOT and before and not before.is_bot
        if is_new_bot and self.avoids_bots:
            self._give_up_seat(Cancellation(api.CANCELLATION_CAUSE_WITHDRAWN, account_id))

    def start(self, account_id: str) -> None:
        self._check_host(account_id, "start the match")
        if self.has_started:
            return
        self._check_open()
        if missing := self._missing():
            what = "has yet to accept" if missing.id in self.awaited else "is not here"
            raise Refused(Reason.PLAYER_ABSENT, f"{missing.name} {what}.")
        self.has_started = True

    def start_if_ready(self) -> None:
        self.has_started |= self.is_ready

    def settle(self, at: Attendance) -> None:
        """Applies what has happened elsewhere: time, absence and rated tables."""
        self.note_attendance(at)
        if not self.is_open:
            return
        before = self.cancellation
        if self.expires_ms and at.now_ms >= self.expires_ms:
            # While a player is in another match, an acceptance may have been refused.
            late = missing.id if (missing := self._missing()) and not self.playing else ""
            self._call_off(Cancellation(api.CANCELLATION_CAUSE_EXPIRED, late))
        leaving = self.leaving_when_rated
        for account_id in list(self.attending):
            is_offer = self.is_rematch or (self.expires_ms and account_id == self.host_id)
            is_playing = account_id in leaving and at.rated_since[account_id] > leaving[account_id]
            if self.is_open and is_playing:
                self._give_up_seat(Cancellation(api.CANCELLATION_CAUSE_PLAYING, account_id))
            elif self.is_open and is_offer and account_id not in at.online:
                self._give_up_seat(Cancellation(api.CANCELLATION_CAUSE_LEFT, account_id))
        if self.cancellation != before:
            self.changed_ms = at.now_ms

    def _give_up_seat(self, why: Cancellation) -> None:
        account_id = why.account_id
        self.attending.pop(account_id, None)
        if account_id == self.host_id or (self.expires_ms and account_id == self.challenged_id):
            self._call_off(why)
        elif self.is_rematch:
            self.awaited, self.cancellation = [*self.awaited, account_id], why
        else:
            self.seats = [None if each and each.id == account_id else each for each in self.seats]

    def _replace_in_seat(self, account_id: str, **changes: Any) -> None:
        self.seats = [
            each._replace(**changes) if each and each.id == account_id else each
            for each in self.seats
        ]

    def _call_off(self, why: Cancellation) -> None:
        self.is_called_off, self.cancellation = True, why

    def _missing(self) -> Entrant | None:
        waited_for = {*self.awaited, *(self.attending.keys() & self.absent)}
        return next((each for each in self.seats if each and each.id in waited_for), None)

    def _seat_of(self, account_id: str) -> int | None:
        return next(
            (n for n, each in enumerate(self.seats) if each and each.id == account_id), None
        )

    def _check_host(self, account_id: str, deed: str) -> None:
        if account_id != self.host_id:
            raise Refused(Reason.NOT_THE_HOST, f"Only the host can {deed}.")

    def _check_seat(self, seat: int) -> None:
        if seat >= len(self.seats):
            raise Refused(Reason.MALFORMED_REQUEST, f"The seats are 0 to {len(self.seats) - 1}.")

    def _check_open(self) -> None:
        if not self.is_open:
            what = "has started" if self.has_started else "was called off"
            if self.cancellation and self.cancellation.cause == api.CANCELLATION_CAUSE_REMOVED:
                what += ": one of its players can no longer play here"
            raise Refused(Reason.INVITATION_CLOSED, f"That match {what}.")
