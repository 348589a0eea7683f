"""Opening tables against the computer: a new match, a position in a record, or a take-back."""

import asyncio
import json
from collections.abc import Awaitable, Callable

from bura.internal.v1 import hosting_pb2
from bura.v1 import matchmaker_pb2 as api
from bura_matchmaker.bookings.booking import COMPUTER, Booking
from bura_matchmaker.bookings.entrants import Entrants
from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.bookings.terms import Terms, options_in
from bura_matchmaker.practice.table_ids import table_ids
from bura_rules.errors import Malformed
from bura_rules.excerpt import excerpt
from bura_rules.record import Practice, Record
from bura_rules.replay import replay_json
from bura_serving.auth.tokens import Tokens
from bura_serving.calls.limits import request_id_or_new
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused, service_full
from bura_serving.runtime.fair_slots import FairSlots
from bura_wire.practice import practice_from_proto
from bura_wire.terms import rules_to_proto

Plan = Callable[[], Awaitable[tuple[Terms, int]]]
"""Works out the table's terms, and the caller's seat."""

_MOST_RECORDS_WAITING = 200


class ComputerTables:
    def __init__(
        self, store: BookingStore, opener: Opener, entrants: Entrants, tokens: Tokens
    ) -> None:
        self._store = store
        self._opener = opener
        self._entrants = entrants
        self._tokens = tokens
        self._replaying = FairSlots(1, _MOST_RECORDS_WAITING, lambda _: service_full())
        """Each thread that replays a record competes with the event loop for the interpreter."""

    async def new_match(self, request: api.PlayComputerRequest, call: Call) -> Booking:
        terms = Terms.asked_for(options_in(request), call.caller)
        origin = f"{call.caller.id}:{request_id_or_new(request.request_id)}"
        current, *earlier = table_ids(self._tokens, origin)
        booked = [each for each in earlier if await self._store.booking_of(each)]
        entrant = await self._entrants.of(terms, call.caller)
        players = (entrant, *[COMPUTER] * (terms.rules.variant.seats - 1))
        booking = await self._store.book(Booking(booked[0] if booked else current, terms, players))
        return await self._opener.open(booking, drop_if_full=True)

    async def from_record(self, request: api.PlayComputerRequest, call: Call) -> Booking:
        if request.HasField("rules"):
            raise Refused(Reason.INVALID_TERMS, "The record has the rules. Give no others.")
        if request.public:
            raise Refused(Reason.INVALID_TERMS, "A practice table is private.")

        async def plan() -> tuple[Terms, int]:
            async with self._replaying.holding(call.caller.id):
                record = await asyncio.to_thread(_position_in, request.start)
            options = options_in(request, rules=rules_to_proto(record.rules))
            terms = Terms.asked_for(options, call.caller)._replace(
                practice=Practice(1, len(record.hands[0].moves))
            )
            record_json = json.dumps(record._replace(rules=terms.rules).as_json())
            return terms._replace(record_json=record_json), request.start.seat

        return await self._open(f"start:{request_id_or_new(request.request_id)}", call, plan)

    async def take_back(self, request: api.TakeBackRequest, call: Call) -> Booking:
        async def plan() -> tuple[Terms, int]:
            table = await self._opener.plan_fork(
                hosting_pb2.PlanForkRequest(
                    table_id=request.table_id,
                    account_id=call.caller.id,
                    position=request.position if request.HasField("position") else None,
                )
            )
            table.public = table.rated = False
            terms = Terms.asked_for(options_in(table), call.caller)
            seat = [player.account_id for player in table.players].index(call.caller.id)
            return terms._replace(practice=practice_from_proto(table.practice)), seat

        key = f"fork:{request_id_or_new(request.request_id)}"
        return await self._open(key, call, plan, replaced_id=request.table_id)

    async def _open(
        self, request_key: str, call: Call, plan: Plan, replaced_id: str = ""
    ) -> Booking:
        """A retry finds the first call's booking, and does not plan again."""
        ids = table_ids(self._tokens, f"practice:{call.caller.id}:{request_key}")
        live = {each.table_id: each for each in await self._store.bookings_of(call.caller.id)}
        booking = next((live[each] for each in ids if each in live), None)
        if booking is None:
            if any(each.terms.forbids_help for each in live.values()):  # The computer could coach.
                sentence = "Practice waits until your rated or tournament match is over."
                raise Refused(Reason.RATED_MATCH, sentence)
            self._store.check_table_limit(call.caller.name, len(live.keys() - {replaced_id}))
            terms, seat = await plan()
            players = [COMPUTER] * terms.rules.variant.seats
            players[seat] = await self._entrants.of(terms, call.caller)
            booking = Booking(ids[0], terms, tuple(players))
            booking = await self._store.book(booking, replaces_one=replaced_id in live)
        booking = await self._opener.open(booking, drop_if_full=True)
        old_id = booking.terms.practice.forked_from if booking.terms.practice else ""
        # While its fork is live the old table is over, though its result may be a moment late.
        if old_id in live and await self._store.booking_of(booking.table_id):
            await self._store.release(old_id)
        return booking


def _position_in(start: api.RecordPosition) -> Record:
    moves = start.moves if start.HasField("moves") else None
    try:
        return excerpt(replay_json(start.record_json), start.hand, moves, start.seat)
    except Malformed as error:
        raise Refused(Reason.BAD_RECORD, str(error)) from None
