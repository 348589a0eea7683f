"""bura.v1.ProgressService."""

from bura.internal.v1 import trainer_data_pb2 as data
from bura.v1 import progress_pb2 as api
from bura_coach.fair_play import FairPlay
from bura_coach.trainer.api.puzzle_messages import picked_messages
from bura_coach.trainer.api.requests import variant_named
from bura_coach.trainer.api.tallies import KINDS_BY_NUMBER, by_kind, total_of
from bura_coach.trainer.peers import TrainerData
from bura_coach.trainer.puzzles.collection import Filter
from bura_serving.calls.rpc import Call

_USUAL_MATCHES, _MOST_MATCHES = 50, 200
_FEWEST_DECISIONS = 5
_PUZZLES = 3


class ProgressServicer:
    def __init__(self, fair_play: FairPlay, store: TrainerData) -> None:
        self._fair_play = fair_play
        self._store = store

    async def GetProgress(
        self, request: api.GetProgressRequest, call: Call
    ) -> api.GetProgressResponse:
        account_id, variant = call.caller.id, variant_named(request.variant)
        await self._fair_play.check(account_id)
        count = min(request.match_count or _USUAL_MATCHES, _MOST_MATCHES)
        found = await self._store.progress(
            data.ReadProgressRequest(
                account_id=account_id, variant=request.variant, match_count=count
            )
        )
        known = await self._store.puzzles(data.ReadPuzzlesRequest(account_id=account_id))
        for match in found.matches:
            match.total.CopyFrom(total_of(match.kinds))
        kinds = by_kind([tally for match in found.matches for tally in match.kinds])
        response = api.GetProgressResponse(
            total=total_of(kinds),
            kinds=kinds,
            matches=found.matches,
            standing=known.standing,
            unreviewed_table_ids=found.unreviewed_table_ids,
        )
        if weak := [k for k in kinds if k.decisions >= _FEWEST_DECISIONS and k.given_away]:
            response.weakest_kind = max(weak, key=lambda kind: kind.given_away_per_decision).kind
            fitting = Filter(KINDS_BY_NUMBER[response.weakest_kind], variant).fitting()
            response.puzzles.extend(picked_messages(fitting, _PUZZLES, known, request.language))
        return response
