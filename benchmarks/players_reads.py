"""What players ask of the players service, each call for a random account."""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

import grpc

from benchmarks.account_data import PASSWORD, has_real_hash, kind_of, name_of
from benchmarks.match_data import ACCOUNTS_A_REGULAR, BUSIEST, account_id, table_id
from bura.internal.v1.archiving_pb2 import GetMatchRequest
from bura.internal.v1.archiving_pb2_grpc import ArchiveServiceStub
from bura.v1 import standings_pb2 as api
from bura.v1.account_pb2 import ACCOUNT_KIND_GUEST, SignInRequest
from bura.v1.account_pb2_grpc import AccountServiceStub
from bura.v1.standings_pb2_grpc import StandingsServiceStub
from bura_players.accounts.passwords import Passwords
from bura_players.ratings.leaderboards import VARIANTS, _cursor
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.calls.pages import USUAL_PAGE_SIZE, token_after
from tests.support.deployment import SECRET

_WARM_UP_CALLS = 30
_BOARDS = {"everyone": api.BOARD_UNSPECIFIED, "people": api.BOARD_PEOPLE, "bots": api.BOARD_BOTS}
_DEEP_SCORES = range(200, 700)
"""The lower part of each board, with the two large ties."""

Call = Callable[[], Awaitable[object]]


class Population:
    """Each method prepares a call, so that only the call itself is timed."""

    def __init__(self, channel: grpc.aio.Channel, size: int) -> None:
        self.size = size
        self.accounts = AccountServiceStub(channel)
        self._standings = StandingsServiceStub(channel)
        self._archive = ArchiveServiceStub(channel)
        self._rng, self._tokens = random.Random(size), Tokens(SECRET)

    @classmethod
    async def at(cls, address: str, size: int, exits: AsyncExitStack) -> "Population":
        return cls(await exits.enter_async_context(grpc.aio.insecure_channel(address)), size)

    def sign_in(self, with_hashing: bool = False) -> Call:
        while True:
            number = self._rng.randrange(self.size)
            if kind_of(number) != ACCOUNT_KIND_GUEST and has_real_hash(number) == with_hashing:
                request = SignInRequest(name=name_of(number), password=PASSWORD)
                return partial(self.accounts.SignIn, request)

    def profile(self) -> Call:
        request = api.GetProfileRequest(account_id=account_id(self._rng.randrange(self.size)))
        return partial(self._standings.GetProfile, request, metadata=self._as_one_of(self.size))

    def leaderboard(self, board: api.Board.ValueType, is_deep: bool) -> Call:
        request = api.GetLeaderboardRequest(variant=VARIANTS[0], board=board)
        if is_deep:
            after = account_id(self._rng.randrange(self.size))
            request.page_token = token_after(_cursor(self._rng.choice(_DEEP_SCORES), after))
        return partial(self._standings.GetLeaderboard, request, metadata=self._as_one_of(self.size))

    def history(self, of_a_regular: bool = False) -> Call:
        """Most accounts have played a match or two, and a regular has a full page."""
        among = self.size // ACCOUNTS_A_REGULAR if of_a_regular else self.size
        metadata = self._as_one_of(among)

        async def call() -> None:
            page = await self._standings.ListMatches(api.ListMatchesRequest(), metadata=metadata)
            assert not of_a_regular or len(page.matches) == USUAL_PAGE_SIZE

        return call

    def longest_history_filtered(self) -> Call:
        request = api.ListMatchesRequest(
            account_id=account_id(BUSIEST), variant=self._rng.choice(VARIANTS), rated=True
        )
        return partial(self._standings.ListMatches, request, metadata=self._as_one_of(self.size))

    def record(self) -> Call:
        request = GetMatchRequest(table_id=table_id(self._rng.randint(1, self.size)))
        metadata = self._as(Identity(Role.SERVICE, "benchmark"))
        return partial(self._archive.GetMatch, request, metadata=metadata)

    def _as_one_of(self, count: int) -> tuple[tuple[str, str]]:
        number = self._rng.randrange(count)
        return self._as(Identity(Role.PLAYER, account_id(number), name_of(number), kind_of(number)))

    def _as(self, caller: Identity) -> tuple[tuple[str, str]]:
        return (("authorization", f"Bearer {self._tokens.issue(caller, 3600)}"),)


async def time_reads(populations: Sequence[Population], count: int) -> dict[str, Any]:
    """One call at a time, to each size in turn, so that other load on the machine hits them all."""
    passwords, rng = Passwords(), random.Random(1)
    hashed = await passwords.hash(PASSWORD, "")
    kinds: dict[str, Callable[[Population], Call]] = {
        "sign_in_besides_hashing": Population.sign_in,
        "profile": Population.profile,
        **{
            f"leaderboard_of_{name}_{page}": partial(
                Population.leaderboard, board=board, is_deep=page == "deep"
            )
            for name, board in _BOARDS.items()
            for page in ("first", "deep")
        },
        "history": Population.history,
        "history_of_a_regular": partial(Population.history, of_a_regular=True),
        "longest_history_filtered": Population.longest_history_filtered,
        "record": Population.record,
    }
    hashing: dict[str, Callable[[Population], Call]] = {
        "sign_in": partial(Population.sign_in, with_hashing=True),
        "hashing_alone": lambda _: partial(passwords.matches, hashed, PASSWORD, ""),
    }
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for group, calls in ((kinds, count), (hashing, count // 5)):
        for number in range(-_WARM_UP_CALLS, calls):
            for name, prepare in group.items():
                for population in rng.sample(populations, len(populations)):
                    call = prepare(population)
                    began = time.perf_counter()
                    await call()
                    if number >= 0:
                        times[name][population.size].append(1000 * (time.perf_counter() - began))
    return {
        name: {size: _percentiles(each) for size, each in sorted(by_size.items())}
        for name, by_size in times.items()
    }


def _percentiles(times: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return {"p50": round(cuts[49], 2), "p99": round(cuts[98], 2)}
