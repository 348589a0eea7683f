"""An invitation, as it is stored, and how it may change. Pure."""

import re
from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict

from bura.v1 import invitation_pb2 as api
from bura_matchmaker.pairing.booking import COMPUTER, Booking, Entrant
from bura_matchmaker.pairing.terms import Terms
from bura_serving.calls.text import ERASED_NAME
from bura_serving.refusals import Reason, Refused

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # No 0, O, 1, I or L, which are misread.
_CODE_LENGTH = 6
_CODE = re.compile(f"[{_ALPHABET}]{{{_CODE_LENGTH}}}")


def codes_in(digest: bytes) -> Iterator[str]:
    """A code, and those to try if it is taken."""
    for start in range(0, len(digest), 8):
        number, base = int.from_bytes(digest[start : start + 8]), len(_ALPHABET)
        yield "".join(_ALPHABET[number // base**place % base] for place in range(_CODE_LENGTH))


def read_code(text: str) -> str:
    code = re.sub(r"[\s-]", "", text).upper()
    if not _CODE.fullmatch(code):
        raise invitation_not_found()
    return code


def invitation_not_found() -> Refused:
    return Refused(
        Reason.INVITATION_NOT_FOUND, "There is no invitation with that code. It may have expired."
    )


class Invitation(BaseModel):
    model_config = ConfigDict(extra="allow")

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

    @property
    def terms(self) -> Terms:
        return Terms.decode(self.encoded_terms)

    @property
    def booking(self) -> Booking:
        players = tuple(player or COMPUTER for player in self.seats)
        terms = self.terms._replace(rated=self.terms.rated and COMPUTER not in players)
        return Booking(self.table_id, terms, players)

    def join(self, player: Entrant, seat: int | None) -> None:
        own = self._seat_of(player.id)
        if self.has_started and own is not None and seat in (None, own):
            return
        self._check_open()
        if seat is not None and seat >= len(self.seats):
            raise Refused(Reason.MALFORMED_REQUEST, f"The seats are 0 to {len(self.seats) - 1}.")
        open_seats = [own] * (own is not None) + [
            n for n, each in enumerate(self.seats) if not each
        ]
        chosen = next(iter(open_seats), None) if seat is None else seat
        if chosen is None or chosen not in open_seats:
            raise Refused(
                Reason.SEAT_TAKEN, f"{'Every' if seat is None else 'That'} seat is taken."
            )
        if own is not None:
            self.seats[own] = None
        self.seats[chosen] = player
        self.awaited = [each for each in self.awaited if each != player.id]
        self.has_started = self.start_when_full and all(self.seats) and not self.awaited

    def leave(self, account_id: str) -> None:
        own = self._seat_of(account_id)
        if own is None or self.is_called_off:
            return
        self._check_open()
        if self.host_id in ("", account_id):
            self.is_called_off = True
        else:
            self.seats[own] = None

    def start(self, account_id: str) -> None:
        if account_id != self.host_id:
            raise Refused(Reason.NOT_THE_HOST, "Only the host can start the match.")
        if not self.has_started:
            self._check_open()
            self.has_started = True

    def erase_name(self, account_id: str) -> None:
        self.seats = [
            each._replace(name=ERASED_NAME) if each and each.id == account_id else each
            for each in self.seats
        ]

    def as_message(self, code: str) -> api.Invitation:
        options, state = self.terms.as_options(), api.INVITATION_STATE_OPEN
        options.start_when_full = self.start_when_full
        if self.has_started:
            options.rated, state = self.booking.terms.rated, api.INVITATION_STATE_STARTED
        elif self.is_called_off:
            state = api.INVITATION_STATE_CALLED_OFF
        seats = [
            api.InvitedSeat(player=each.as_message(), joined=each.id not in self.awaited)
            if each
            else api.InvitedSeat()
            for each in (self.booking.players if self.has_started else self.seats)
        ]
        return api.Invitation(
            code=code, state=state, options=options, seats=seats, host_id=self.host_id
        )

    def _seat_of(self, account_id: str) -> int | None:
        return next(
            (n for n, each in enumerate(self.seats) if each and each.id == account_id), None
        )

    def _check_open(self) -> None:
        if self.has_started or self.is_called_off:
            what = "has started" if self.has_started else "was called off"
            raise Refused(Reason.INVITATION_CLOSED, f"That match {what}.")
