"""The client's calls to the coach."""

import json
from typing import Any

from bura.v1 import coach_pb2, coach_pb2_grpc, comparison_pb2, game_pb2
from bura_client.advisor import Advisor
from bura_client.errors import BuraError, coach_unavailable
from bura_client.house import House, with_house
from bura_client.link import COACH_PATIENCE_SECONDS, Link, Method, Request, Response
from bura_client.notation import parse_cards, parse_move, parse_seen_moves, parse_variant, rules_of

_RESULT_SECONDS = 2
"""A rated match that has just ended still blocks the coach, until its result is counted."""


class CoachCalls:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._coach = link.coach.stub(coach_pb2_grpc.CoachServiceStub)

    async def advise(self, view: game_pb2.View, *, timeout: float = 3) -> coach_pb2.Advice:
        """Raises `Unavailable` soon, rather than wait for a coach that is slow, full or gone."""
        request = coach_pb2.AdviseRequest(view=view)
        return (await self._ask_coach(self._coach.Advise, request, timeout)).advice

    def advisor(self, *, stream_seconds: float = 20) -> Advisor:
        """It opens a new stream after `stream_seconds`, so that new coaches get their share."""
        return Advisor(self._link, stream_seconds)

    async def advise_from_moves(
        self,
        variant: str,
        *,
        hand: str,
        trump: str,
        moves: str = "",
        seat: int = 0,
        leader: int | None = None,
        score: tuple[int, int] = (0, 0),
        target: int = 11,
        sukhoi: bool = False,
        raises: bool = True,
        house: House | None = None,
        crawford_played: bool = False,
        timeout: float = 3,
    ) -> coach_pb2.AdviseFromMovesResponse:
        """For real cards. `hand` is what the seat holds now, and `moves` is "0 lead AH; 1 throw ?".

        An impossible position raises `BuraError`, whose `metadata` says what is at fault.
        """
        rules = await with_house(self._link, rules_of(variant, target, sukhoi, raises), house)
        request = coach_pb2.AdviseFromMovesRequest(
            rules=rules,
            seat=seat,
            score=score,
            cards=parse_cards(hand),
            trump_card=next(iter(parse_cards(trump)), None),
            moves=parse_seen_moves(moves),
            leader=leader,
            crawford_played=crawford_played,
        )
        return await self._ask_coach(self._coach.AdviseFromMoves, request, timeout)

    async def compare(
        self,
        view: game_pb2.View,
        move: game_pb2.Move | str,
        other: game_pb2.Move | str | None = None,
        *,
        language: str = "en",
        timeout: float = 3,
    ) -> comparison_pb2.Comparison:
        """Why `move` is better or worse than `other`, or than the best move. Text is "throw QD".

        For real cards, pass the view that `advise_from_moves` gave.
        """
        first, second = (
            parse_move(each) if isinstance(each, str) else each for each in (move, other)
        )
        request = coach_pb2.CompareRequest(view=view, move=first, other=second, language=language)
        return (await self._ask_coach(self._coach.Compare, request, timeout)).comparison

    async def review(
        self, record: dict[str, Any], *, language: str = "en", timeout: float = 120
    ) -> coach_pb2.ReviewMatchResponse:
        request = coach_pb2.ReviewMatchRequest(record_json=json.dumps(record), language=language)
        backoff, starting = self._link.backoff(_RESULT_SECONDS), self._link.backoff(timeout)
        while True:
            try:
                return await self._ask_coach(self._coach.ReviewMatch, request, timeout)
            except BuraError as error:
                is_starting = error.reason == "COACH_STARTING"
                error.is_passing = is_starting or error.reason == "RATED_MATCH"
                await (starting if is_starting else backoff).wait_or_raise(error)

    async def odds(
        self,
        variant: str,
        *,
        hand: str = "",
        trump: str = "",
        lead: str = "",
        house: House | None = None,
    ) -> coach_pb2.GetOddsResponse:
        rules = game_pb2.Rules(variant=parse_variant(variant))
        request = coach_pb2.GetOddsRequest(
            rules=await with_house(self._link, rules, house),
            hand=parse_cards(hand),
            trump_card=next(iter(parse_cards(trump)), None),
            lead=parse_cards(lead),
        )
        return await self._ask_coach(self._coach.GetOdds, request, 3)

    async def _ask_coach(
        self, method: Method[Request, Response], request: Request, timeout: float
    ) -> Response:
        with coach_unavailable():
            return await self._link.call(
                self._link.coach, method, request, timeout, COACH_PATIENCE_SECONDS
            )
