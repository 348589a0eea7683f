"""A tournament without its entries: what was asked for, and how it stands. Pure."""

import json
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from google.protobuf.timestamp_pb2 import Timestamp

from bura.v1 import account_pb2, table_pb2
from bura.v1 import tournament_pb2 as api
from bura_matchmaker.bookings.terms import STANDARD_CLOCK, Terms, options_in
from bura_serving.auth.tokens import Identity, Role
from bura_serving.calls.text import clean_text
from bura_serving.refusals import Reason, Refused
from bura_wire.terms import rules_to_proto
from bura_wire.times import time_to_proto

ID_LENGTH = 12
"""In hexadecimal digits. The code of a tournament by link is its id and as many more."""

_CODE = re.compile(f"([0-9a-f]{{{ID_LENGTH}}}){{1,2}}")
_MAX_NAME_LENGTH = 60
_MIN_SECONDS, _MAX_SECONDS = 10, 43_200
_USUAL_FINISH_SECONDS, _MAX_FINISH_SECONDS = 600, 3600
_MAX_DAYS_AHEAD, _DAY_SECONDS = 30, 86_400
_LATE_SECONDS = 60
OVER = (api.TOURNAMENT_STATE_FINISHED, api.TOURNAMENT_STATE_CANCELLED)


class Plan(NamedTuple):
    """Times are in milliseconds since 1970."""

    id: str
    code: str
    maker: str
    """Empty for an operator's."""
    name: str
    stored_terms: str
    side_size: int
    public: bool
    admission: api.Admission.ValueType
    starts: int
    ends: int
    finish_by: int
    state: api.TournamentState.ValueType = api.TOURNAMENT_STATE_UPCOMING
    """It is stored, and only moves forward, whatever the clock does."""
    reason: str = ""
    """Why it was cancelled."""
    is_handed_over: bool = False
    """Whether SQL has it among the finished."""
    repeats: int = 0
    """In seconds. 0 once its series is stopped."""
    series: str = ""
    """The id of the first, in one that recurs."""
    first_starts: int = 0
    time_zone: str = ""
    has_next: bool = False
    stored: str = ""
    """As it was read, which a change is compared with. It and the rest are not stored in it."""
    now: int = 0
    """When it was read."""
    entry_count: int = 0
    table_count: int = 0
    match_count: int = 0

    @classmethod
    def asked_for(
        cls, options: api.TournamentOptions, caller: Identity, digest: str, now: float
    ) -> "Plan":
        """`digest` gives its id and code."""
        if not (name := clean_text(options.name, "A tournament's name", _MAX_NAME_LENGTH)):
            raise Refused(Reason.INVALID_TEXT, "A tournament needs a name.")
        terms = Terms.asked_for(options_in(options, clock=STANDARD_CLOCK), caller)
        if options.admission not in api.Admission.values():
            raise _invalid(f"There is no admission number {options.admission}.")
        if not _MIN_SECONDS <= options.length_seconds <= _MAX_SECONDS:
            raise _invalid(f"A tournament lasts from {_MIN_SECONDS} seconds to 12 hours.")
        if options.finish_seconds > _MAX_FINISH_SECONDS:
            raise _invalid("The last matches have at most an hour to finish.")
        starts = _start_of(options, now)
        ends = starts + options.length_seconds * 1000
        return cls(
            id=digest[:ID_LENGTH],
            code=_code_in(digest, options.public),
            maker=caller.id if caller.role is Role.PLAYER else "",
            name=name,
            stored_terms=terms._replace(public=True).encode(),
            side_size=terms.rules.variant.seats // 2,
            public=options.public,
            admission=options.admission or api.ADMISSION_PEOPLE,
            starts=starts,
            ends=ends,
            finish_by=ends + (options.finish_seconds or _USUAL_FINISH_SECONDS) * 1000,
        )

    @classmethod
    def from_message(cls, tournament: api.Tournament) -> "Plan":
        """As it was made, whatever has become of it."""
        options = tournament.options
        terms = Terms.asked_for(options_in(options), Identity(Role.OPERATOR, ""))
        return cls(
            id=tournament.id,
            code=tournament.code,
            maker=tournament.maker.account_id,
            name=options.name,
            stored_terms=terms._replace(public=True).encode(),
            side_size=terms.rules.variant.seats // 2,
            public=options.public,
            admission=options.admission,
            starts=options.starts_at.ToMilliseconds(),
            ends=tournament.ends_at.ToMilliseconds(),
            finish_by=tournament.finish_by.ToMilliseconds(),
            repeats=tournament.repeat_seconds,
            series=tournament.series.id,
            first_starts=tournament.series.first_starts_at.ToMilliseconds(),
            time_zone=tournament.series.time_zone,
        )

    @classmethod
    def decode(cls, shown: Sequence[Any]) -> "Plan":
        """From `Plans.shown`, in entries.lua."""
        stored, *read = shown
        as_read = zip(_NOT_STORED, (stored.decode(), *read), strict=True)
        return cls(**json.loads(stored), **dict(as_read))

    def encode(self) -> str:
        return json.dumps({k: v for k, v in self._asdict().items() if k not in _NOT_STORED})

    def as_stored(self) -> "Plan | None":
        return Plan(**json.loads(self.stored)) if self.stored else None

    @property
    def terms(self) -> Terms:
        """Those of its tables."""
        return Terms.decode(self.stored_terms)._replace(tournament=(self.id, self.name))

    @property
    def cursor(self) -> str:
        """Its place in any list."""
        return f"{self.starts:015d}|{self.id}"

    @property
    def has_started(self) -> bool:
        return self.state != api.TOURNAMENT_STATE_UPCOMING

    @property
    def is_pairing(self) -> bool:
        return self.state == api.TOURNAMENT_STATE_RUNNING

    @property
    def is_over(self) -> bool:
        return self.state in OVER

    @property
    def lacks_successor(self) -> bool:
        return bool(self.repeats) and self.has_started and not self.has_next

    def advanced(self) -> "Plan":
        """To the state that the clock gives, if that is a later one."""
        by_clock = api.TOURNAMENT_STATE_UPCOMING
        if self.now >= self.starts:
            is_pairing = self.now < self.ends
            by_clock = (
                api.TOURNAMENT_STATE_RUNNING if is_pairing else api.TOURNAMENT_STATE_FINISHING
            )
        return self._replace(state=max(self.state, by_clock))

    def repeating(self, seconds: int, time_zone: str) -> "Plan":
        if time_zone and time_zone not in _time_zones():
            raise _invalid("There is no such time zone. Give an IANA name, such as Asia/Tbilisi.")
        if not seconds:
            return self
        if not (self.ends - self.starts) / 1000 <= seconds <= 30 * _DAY_SECONDS:
            raise _invalid("A tournament recurs no sooner than it ends, and within 30 days.")
        return self._replace(
            repeats=seconds, series=self.id, first_starts=self.starts, time_zone=time_zone or "UTC"
        )

    def successor(self, digest: str) -> "Plan":
        """The next of its series that has yet to start: those missed in an outage are left out.

        Dates are counted from the first on the zone's clocks, so that one which falls in the hour
        that daylight saving skips does not move those after it.
        """
        zone, step = ZoneInfo(self.time_zone), timedelta(seconds=self.repeats)
        passed = max(self.now, self.starts)
        first, last = (datetime.fromtimestamp(t / 1000, zone) for t in (self.first_starts, passed))
        dates = (
            round((first + n * step).timestamp() * 1000) for n in count((last - first) // step)
        )
        later = next(each for each in dates if each > passed) - self.starts
        return self._replace(
            id=digest[:ID_LENGTH],
            code=_code_in(digest, self.public),
            starts=self.starts + later,
            ends=self.ends + later,
            finish_by=self.finish_by + later,
            state=api.TOURNAMENT_STATE_UPCOMING,
            reason="",
            stored="",
        )

    def check_admits(self, kind: int) -> None:
        is_bot = kind == account_pb2.ACCOUNT_KIND_BOT
        if kind == account_pb2.ACCOUNT_KIND_LOAD_TEST:
            raise Refused(Reason.NOT_ADMITTED, "A load test's accounts cannot enter tournaments.")
        if self.admission == (api.ADMISSION_PEOPLE if is_bot else api.ADMISSION_BOTS):
            whom = "people" if is_bot else "bots"
            raise Refused(Reason.NOT_ADMITTED, f"That tournament is only for {whom}.")

    def as_message(self) -> api.Tournament:
        """Its maker has no name yet."""
        terms = self.terms
        series = api.Series(
            id=self.series, first_starts_at=_time(self.first_starts), time_zone=self.time_zone
        )
        return api.Tournament(
            id=self.id,
            code=self.code,
            options=api.TournamentOptions(
                name=self.name,
                rules=rules_to_proto(terms.rules),
                clock=terms.clock,
                rated=terms.rated,
                public=self.public,
                admission=self.admission,
                starts_at=_time(self.starts),
                length_seconds=(self.ends - self.starts) // 1000,
                finish_seconds=(self.finish_by - self.ends) // 1000,
            ),
            state=self.state,
            maker=table_pb2.Player(account_id=self.maker) if self.maker else None,
            ends_at=_time(self.ends),
            finish_by=_time(self.finish_by),
            entry_count=self.entry_count,
            match_count=self.match_count,
            table_count=self.table_count,
            repeat_seconds=self.repeats,
            series=series if self.series else None,
            cancel_reason=self.reason,
        )


_NOT_STORED = Plan._fields[Plan._fields.index("stored") :]


def read_code(text: str) -> str:
    """Its first `ID_LENGTH` digits are the id."""
    if not _CODE.fullmatch(code := text.strip().lower()):
        raise tournament_not_found()
    return code


def tournament_not_found() -> Refused:
    return Refused(Reason.TOURNAMENT_NOT_FOUND, "There is no tournament with that code.")


def _code_in(digest: str, is_public: bool) -> str:
    return digest[: ID_LENGTH if is_public else 2 * ID_LENGTH]


def _start_of(options: api.TournamentOptions, now: float) -> int:
    if not options.HasField("starts_at"):
        return int(now * 1000)
    start = options.starts_at.seconds + options.starts_at.nanos / 1e9
    if start < now - _LATE_SECONDS:
        raise _invalid("That start has passed. Give a later one, or none to start now.")
    if start > now + _MAX_DAYS_AHEAD * _DAY_SECONDS:
        raise _invalid(f"A tournament starts within {_MAX_DAYS_AHEAD} days.")
    return max(round(start * 1000), int(now * 1000))


@cache
def _time_zones() -> set[str]:
    """Without the one that means something else on each host."""
    return available_timezones() - {"localtime"}


def _time(milliseconds: int) -> Timestamp:
    return time_to_proto(milliseconds / 1000)


def _invalid(sentence: str) -> Refused:
    return Refused(Reason.INVALID_TERMS, sentence)
