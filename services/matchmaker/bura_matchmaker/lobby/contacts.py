"""Following and blocking, and what a new block ends."""

from bura.v1 import lobby_pb2 as api
from bura_matchmaker.feed.follower import FeedFollower
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.lobby.store import LobbyStore
from bura_matchmaker.players import Players, Profile


class Contacts:
    def __init__(
        self,
        players: Players,
        feed: FeedFollower,
        store: LobbyStore,
        invitations: Invitations,
    ) -> None:
        self._players = players
        self._feed = feed
        self._store = store
        self._invitations = invitations

    async def set(
        self, own_id: str, other: Profile, relation: api.Relation.ValueType
    ) -> api.Contact:
        """Only the feed writes to pairing's copy of the blocks, so changes reach it in order."""
        await self._players.store_relation(own_id, other.id, relation)
        await self._feed.catch_up()
        if relation == api.RELATION_BLOCK:
            await self._invitations.change_all(own_id, lambda each: each.part(own_id, other.id))
        return await self._contact(own_id, other, relation)

    async def get(self, own_id: str, other: Profile) -> api.Contact:
        relations = await self._players.relations_of(own_id, other.id)
        return await self._contact(own_id, other, relations.get(other.id, api.RELATION_UNSPECIFIED))

    async def page(self, own_id: str, skipped: int, count: int) -> tuple[int, list[api.Contact]]:
        """Those followed, the online ones first, and then those blocked. Returns how many there
        are in all, and those of the page."""
        relations = await self._players.relations_of(own_id)
        online = await self._store.online_among(own_id, relations)
        in_order = sorted(relations, key=lambda each: (relations[each], each not in online, each))
        shown = in_order[skipped : skipped + count]
        accounts = await self._players.get_all(shown)
        return len(relations), [
            api.Contact(
                account=accounts[each].as_message(), relation=relations[each], online=each in online
            )
            for each in shown
            if each in accounts
        ]

    async def _contact(
        self, own_id: str, other: Profile, relation: api.Relation.ValueType
    ) -> api.Contact:
        is_online = bool(await self._store.online_among(own_id, [other.id]))
        return api.Contact(account=other.as_message(), relation=relation, online=is_online)
