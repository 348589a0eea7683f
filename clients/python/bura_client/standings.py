"""The client's calls about ratings and finished matches."""

from collections.abc import AsyncGenerator

from bura.v1 import game_pb2, standings_pb2_grpc
from bura.v1 import standings_pb2 as api
from bura_client.link import Link
from bura_client.notation import parse_variant


class StandingsCalls:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._standings = link.players.stub(standings_pb2_grpc.StandingsServiceStub)

    async def profile(self, *, account_id: str = "", name: str = "") -> api.GetProfileResponse:
        """By default, this account's."""
        request = api.GetProfileRequest(account_id=account_id, name=name)
        return await self._link.ask_players(self._standings.GetProfile, request)

    async def standings(self) -> list[api.Standing]:
        return list((await self.profile()).standings)

    async def leaderboard(
        self,
        variant: str = "three-card",
        *,
        page_size: int = 0,
        page_token: str = "",
        board: str = "",
    ) -> api.GetLeaderboardResponse:
        """`board` is "people" or "bots", without provisional ratings. By default, everyone."""
        request = api.GetLeaderboardRequest(
            variant=parse_variant(variant),
            page_size=page_size,
            page_token=page_token,
            board=api.Board.Value(f"BOARD_{board.upper() or 'UNSPECIFIED'}"),
        )
        return await self._link.ask_players(self._standings.GetLeaderboard, request)

    async def history(
        self,
        account_id: str = "",
        *,
        page_size: int = 0,
        variant: str = "",
        opponent_id: str = "",
        rated: bool | None = None,
    ) -> AsyncGenerator[api.FinishedMatch, None]:
        """Newest first, fetching each page as it is reached. The last three are filters."""
        request = api.ListMatchesRequest(
            account_id=account_id,
            page_size=page_size,
            variant=parse_variant(variant) if variant else game_pb2.VARIANT_UNSPECIFIED,
            opponent_id=opponent_id,
            rated=rated,
        )
        async for page in self._link.pages(
            self._link.players, self._standings.ListMatches, request
        ):
            for match in page.matches:
                yield match
