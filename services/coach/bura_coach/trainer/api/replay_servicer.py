"""bura.v1.ReplayService."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from bura.internal.v1.trainer_data_pb2 import ReadShareResponse
from bura.v1 import replay_pb2 as api
from bura_coach.fair_play import FairPlay
from bura_coach.trainer.api.replay_messages import replay_message
from bura_coach.trainer.api.reviews import Reviews
from bura_coach.trainer.peers import Records, TrainerData, players_in, seat_of
from bura_coach.workers.fair_queue import Priority
from bura_coach.workers.pool import Workers
from bura_rules.errors import Malformed
from bura_rules.replay import replay_json
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused


class ReplayServicer:
    def __init__(
        self,
        workers: Workers,
        fair_play: FairPlay,
        records: Records,
        reviews: Reviews,
        store: TrainerData,
    ) -> None:
        self._store = store
        self._workers = workers
        self._fair_play = fair_play
        self._records = records
        self._reviews = reviews

    async def GetReplay(self, request: api.GetReplayRequest, call: Call) -> api.GetReplayResponse:
        text = await self._record(request, call)
        return await self._workers.run(
            lambda _: _replayed(text, request, call.caller.id), call.caller.id, Priority.ADVICE
        )

    async def GetSharedReplay(
        self, request: api.GetSharedReplayRequest, call: Call
    ) -> api.GetSharedReplayResponse:
        share = await self._store.share(request.code)
        replay = await self._workers.run(
            lambda _: _shared(share, request.hand), call.address, Priority.ADVICE
        )
        return api.GetSharedReplayResponse(replay=replay)

    async def GetReview(self, request: api.GetReviewRequest, call: Call) -> api.GetReviewResponse:
        await self._fair_play.check(call.caller.id)
        record_json = await self._records.read(request.table_id, call.token)
        sent = self._reviews.stream(request.table_id, record_json, None, request.language, call)
        [last] = [each async for each in sent]
        return last.done

    async def StreamReview(
        self, request: api.StreamReviewRequest, call: Call
    ) -> AsyncGenerator[api.StreamReviewResponse, None]:
        await self._fair_play.check(call.caller.id)
        text, seat = await self._record(request, call), request.seat
        if request.table_id and not request.HasField("seat"):
            seat = seat_of(call.caller.id, players_in(text)) or 0
        sent = self._reviews.stream(request.table_id, text, seat, request.language, call)
        async with aclosing(sent):
            async for response in sent:
                yield response

    async def _record(
        self, request: api.GetReplayRequest | api.StreamReviewRequest, call: Call
    ) -> str:
        if not (request.table_id or request.record_json):
            raise Refused(Reason.MALFORMED_REQUEST, "Give a table's id, or a record.")
        return request.record_json or await self._records.read(request.table_id, call.token)


def _replayed(
    record_json: str, request: api.GetReplayRequest, caller: str
) -> api.GetReplayResponse:
    try:
        replayed = replay_json(record_json)
    except Malformed as error:
        raise Refused(Reason.BAD_RECORD, str(error)) from None
    hands, seats = len(replayed.hands), replayed.record.rules.variant.seats
    if request.hand > hands:
        raise Refused(Reason.MALFORMED_REQUEST, f"That match has hands 1 to {hands}.")
    if request.seat >= seats:
        raise Refused(Reason.MALFORMED_REQUEST, f"That match has seats 0 to {seats - 1}.")
    players = players_in(record_json) if request.table_id else []
    computers = {seat for seat, each in enumerate(players) if each.computer}
    seat = request.seat if request.HasField("seat") else seat_of(caller, players) or 0
    response = replay_message(replayed, request.hand or 1, seat, request.open_cards, computers)
    response.players.extend(players)
    return response


def _shared(share: ReadShareResponse, hand: int) -> api.GetReplayResponse:
    """The others at the table agreed to nothing, so it has neither their names nor their cards."""
    asked = api.GetReplayRequest(hand=share.hand or hand, seat=share.seat)
    replay = _replayed(share.record_json, asked, caller="")
    for seat, player in enumerate(players_in(share.record_json)):
        replay.players.add(name=player.name * (seat == share.seat), computer=player.computer)
    if share.hand:
        del replay.positions[share.moves + 1 :], replay.positions[: share.moves], replay.hands[:]
        replay.ClearField("result")
    return replay
