"""Whom each account follows and blocks. They are beside the tickets, where pairing can see them."""

from typing import NamedTuple

from bura.v1 import lobby_pb2 as api
from bura_matchmaker.keys import SCRIPT_KEYS
from bura_matchmaker.presence.lua import BLOCKS_LUA, PRESENCE_LUA
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused

_SET = Script(__file__, *PRESENCE_LUA, BLOCKS_LUA, "relations")
_READ_OR_DELETE = Script(__file__, *PRESENCE_LUA, BLOCKS_LUA, "relations", when_full=True)
_STORED_AS = {
    api.RELATION_UNSPECIFIED: "",
    api.RELATION_FOLLOW: "follow",
    api.RELATION_BLOCK: "block",
}
_RELATIONS = {word.encode(): relation for relation, word in _STORED_AS.items()}


class Contact(NamedTuple):
    account_id: str
    relation: api.Relation.ValueType
    is_online: bool

    @classmethod
    def decode(cls, account_id: bytes, relation: bytes, is_online: int) -> "Contact":
        return cls(account_id.decode(), _RELATIONS[relation], bool(is_online))


class Relations:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def set(
        self, account_id: str, other_id: str, relation: api.Relation.ValueType
    ) -> Contact:
        if relation not in _STORED_AS:
            raise Refused(Reason.MALFORMED_REQUEST, f"There is no relation number {relation}.")
        change = "set", account_id, other_id, _STORED_AS[relation]
        if not (contact := await self._redis.run(_SET, SCRIPT_KEYS, *change, durable=True)):
            sentence = "You follow or block 1,000 players, the most allowed. Remove one."
            raise Refused(Reason.TOO_MANY_CONTACTS, sentence, 60)
        return Contact.decode(*contact)

    async def get(self, account_id: str, other_id: str) -> Contact:
        found = await self._redis.run(_READ_OR_DELETE, SCRIPT_KEYS, "get", account_id, other_id)
        return Contact.decode(*found)

    async def of(self, account_id: str) -> list[Contact]:
        """Those followed, the online ones first, and then those blocked."""
        found = await self._redis.run(_READ_OR_DELETE, SCRIPT_KEYS, "list", account_id)
        contacts = [Contact.decode(*each) for each in found]
        return sorted(contacts, key=lambda each: (each.relation, not each.is_online))

    async def delete(self, account_id: str) -> None:
        """Its own, and those of others about it."""
        while await self._redis.run(_READ_OR_DELETE, SCRIPT_KEYS, "delete", account_id):
            pass
