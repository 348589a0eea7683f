"""The calls to the players service. Each raises `Refused` while that is away."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import grpc

from bura.internal.v1 import directory_pb2, directory_pb2_grpc, feed_pb2, feed_pb2_grpc
from bura.v1 import account_pb2, lobby_pb2, standings_pb2
from bura_rules.variants import Variant
from bura_serving.auth.peers import Peer, Request, Response
from bura_serving.auth.tokens import GUEST_KINDS
from bura_serving.redis.store_watch import StoreWatch
from bura_serving.refusals import Reason, Refused, players_unavailable, wrong_store
from bura_wire.terms import variant_to_proto

TIMEOUT_SECONDS = 2

_ACCOUNT_ID = re.compile("[0-9a-f]{20}")
_MAX_ACCOUNTS = 1000
_PASSED_ON = (
    Reason.ACCOUNT_NOT_FOUND,
    Reason.MALFORMED_REQUEST,
    Reason.TOO_MANY_ATTEMPTS,
    Reason.TOO_MANY_CONTACTS,
    Reason.WRONG_STORE,
)


class Profile(NamedTuple):
    id: str
    name: str
    kind: account_pb2.AccountKind.ValueType
    ban: str | None
    """Its reason, if the account is banned."""
    standings: Sequence[standings_pb2.Standing]
    """Empty unless they were asked for."""
    conduct: directory_pb2.Conduct
    """The same."""

    @classmethod
    def of(cls, entry: directory_pb2.PlayerEntry) -> "Profile":
        account, ban = entry.account, entry.ban if entry.HasField("ban") else None
        return cls(account.id, account.name, account.kind, ban, entry.standings, entry.conduct)

    @property
    def is_guest(self) -> bool:
        return self.kind in GUEST_KINDS

    def standing_in(self, variant: Variant) -> standings_pb2.Standing:
        return next(each for each in self.standings if each.variant == variant_to_proto(variant))

    def as_message(self) -> account_pb2.Account:
        return account_pb2.Account(id=self.id, name=self.name, kind=self.kind)


class Players:
    def __init__(self, peer: Peer, store: StoreWatch) -> None:
        self.channel = peer.channel
        self._peer = peer
        self._store = store
        self._directory = directory_pb2_grpc.DirectoryServiceStub(peer.channel)
        self._feed = feed_pb2_grpc.FeedServiceStub(peer.channel)
        self._has_timed_out = False

    async def note_answer(self, page: feed_pb2.ListChangesResponse) -> None:
        """A reader of the feed, whose polling is the probe that closes the circuit breaker."""
        self._has_timed_out = False

    async def get_all(
        self,
        account_ids: Iterable[str],
        with_standings: bool = False,
        with_ranks: bool = False,
        with_conduct: bool = False,
    ) -> dict[str, Profile]:
        """Those that exist."""
        ids, found = list(account_ids), dict[str, Profile]()
        for start in range(0, len(ids), _MAX_ACCOUNTS):
            request = directory_pb2.ReadPlayersRequest(
                account_ids=ids[start : start + _MAX_ACCOUNTS],
                with_standings=with_standings,
                with_ranks=with_ranks,
                with_conduct=with_conduct,
            )
            response = await self.call(self._directory.ReadPlayers, request)
            found |= {each.account.id: Profile.of(each) for each in response.players}
        return found

    async def get(
        self, account_id: str, with_standings: bool = False, with_conduct: bool = False
    ) -> Profile | None:
        found = await self.get_all([account_id], with_standings, with_conduct=with_conduct)
        return found.get(account_id)

    async def find(self, account_id: str, name: str = "") -> Profile:
        """By its id or else its name. Raises if there is none."""
        request = directory_pb2.ReadPlayersRequest(account_ids=[account_id], name=name)
        if not (found := (await self.call(self._directory.ReadPlayers, request)).players):
            raise account_not_found()
        return Profile.of(found[0])

    async def was_erased(self, account_id: str) -> bool:
        """An account that is gone and was not erased has been lost in a restore or a failover."""
        request = directory_pb2.ReadPlayersRequest(account_ids=[account_id])
        return bool((await self.call(self._directory.ReadPlayers, request)).erased_account_ids)

    async def store_relation(
        self, account_id: str, other_id: str, relation: lobby_pb2.Relation.ValueType
    ) -> None:
        request = directory_pb2.StoreRelationRequest(
            account_id=account_id, other_id=other_id, relation=relation
        )
        await self.call(self._directory.StoreRelation, request)

    async def relations_of(
        self, account_id: str, other_id: str = ""
    ) -> Mapping[str, lobby_pb2.Relation.ValueType]:
        request = directory_pb2.ReadRelationsRequest(account_id=account_id, other_id=other_id)
        return dict((await self.call(self._directory.ReadRelations, request)).relations)

    async def changes_since(self, cursor: str) -> feed_pb2.ListChangesResponse:
        page = await self._send(self._feed.ListChanges, feed_pb2.ListChangesRequest(cursor=cursor))
        await self._store.check_store(page)
        return page

    async def blocks_after(self, account_id: str, other_id: str) -> Sequence[feed_pb2.Block]:
        after = feed_pb2.Block(account_id=account_id, other_id=other_id)
        request = feed_pb2.ListBlocksRequest(after=after)
        return (await self.call(self._feed.ListBlocks, request)).blocks

    async def call(
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response:
        """Another store's database would say that every player here is gone, so it is not asked."""
        if self._store.is_own_store is None:
            await self.changes_since("")
        if not self._store.is_own_store:
            raise wrong_store()
        return await self._send(method, request)

    async def _send(
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response:
        """It waits out a reconnection. After one timeout, calls fail until the feed answers."""
        if self._has_timed_out:
            raise players_unavailable()
        try:
            return await method(
                request, metadata=self._peer.metadata, timeout=TIMEOUT_SECONDS, wait_for_ready=True
            )
        except grpc.RpcError as error:
            self._has_timed_out |= error.code() is grpc.StatusCode.DEADLINE_EXCEEDED
            raise Refused.passed_on(error, players_unavailable(), *_PASSED_ON) from None


def account_not_found() -> Refused:
    return Refused(Reason.ACCOUNT_NOT_FOUND, "There is no such account.")


def checked_id(text: str) -> str:
    if not _ACCOUNT_ID.fullmatch(text):
        raise Refused(Reason.MALFORMED_REQUEST, "An account's id is 20 hexadecimal digits.")
    return text
