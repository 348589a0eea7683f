"""bura.v1.ProgressService."""

from bura.internal.v1 import trainer_data_pb2 as data
from bura.v1 import progress_pb2 as api
from bura_coach.engine.reviewing.version import coach_version
from bura_coach.fair_play import FairPlay
from bura_coach.trainer.api.puzzle_messages import picked_messages
from bura_coach.trainer.api.requests import variant_named
from bura_coach.trainer.api.reviews import Reviews
from bura_coach.trainer.api.tallies import KINDS_BY_NUMBER, by_cause, by_kind, total_of
from bura_coach.trainer.lessons.course import LESSONS
from bura_coach.trainer.loss_causes import LossCause
from bura_coach.trainer.peers import Records, TrainerData, players_in, seat_of
from bura_coach.trainer.puzzles.collection import Filter
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused

_USUAL_MATCHES, _MOST_MATCHES = 50, 200
_FEWEST_DECISIONS = 5
_PUZZLES = 3
_CAUSES_WITH_PUZZLES = 3
_CAUSES = {cause.value: cause for cause in LossCause}


class ProgressServicer:
    def __init__(
        self, fair_play: FairPlay, store: TrainerData, records: Records, reviews: Reviews
    ) -> None:
        self._fair_play = fair_play
        self._store = store
        self._records = records
        self._reviews = reviews

    async def GetProgress(
        self, request: api.GetProgressRequest, call: Call
    ) -> api.GetProgressResponse:
        account_id, variant = call.caller.id, variant_named(request.variant)
        await self._fair_play.check(account_id)
        count = min(request.match_count or _USUAL_MATCHES, _MOST_MATCHES)
        found = await self._store.progress(
            data.ReadProgressRequest(
                account_id=account_id,
                variant=request.variant,
                match_count=count,
                coach_version=coach_version(),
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
        # A later release may have stored a cause that this one does not know.
        tallies = [each for m in found.matches for each in m.causes if each.cause_id in _CAUSES]
        for place, tally in enumerate(by_cause(tallies)):
            offered = _PUZZLES if place < _CAUSES_WITH_PUZZLES else 0
            response.causes.append(_cause_message(tally, offered, variant, known, request.language))
        return response

    async def AddToProgress(
        self, request: api.AddToProgressRequest, call: Call
    ) -> api.AddToProgressResponse:
        await self._fair_play.check(call.caller.id)
        record_json = await self._records.read(request.table_id, call.token)
        if (seat := seat_of(call.caller.id, players_in(record_json))) is None:
            raise Refused(Reason.NOT_YOUR_TABLE, "You had no seat in that match.")
        kept = await self._reviews.add_to_progress(request.table_id, record_json, seat, call)
        return api.AddToProgressResponse(kept=kept)


def _cause_message(
    tally: api.CauseTally,
    puzzles: int,
    variant: str | None,
    known: data.ReadPuzzlesResponse,
    language: str,
) -> api.LossCause:
    cause = _CAUSES[tally.cause_id]
    fitting = Filter(variant=variant, cause=cause).fitting()
    return api.LossCause(
        tally=tally,
        title=cause.title.say(language),
        advice=cause.advice.say(language),
        lesson_id=cause.lesson_id,
        lesson_title=LESSONS[cause.lesson_id].title.say(language),
        puzzles=picked_messages(fitting, puzzles, known, language) if puzzles else [],
        puzzle_count=len(fitting),
    )
