"""bura.v1.LobbyService."""

from collections.abc import AsyncGenerator

from bura.v1 import account_pb2
from bura.v1 import lobby_pb2 as api
from bura_matchmaker.lobby.account_stream import AccountStreams
from bura_matchmaker.lobby.contacts import Contacts
from bura_matchmaker.lobby.open_tables import OpenTables
from bura_matchmaker.lobby.store import LobbyStore
from bura_matchmaker.players import Players
from bura_matchmaker.presence.presence import Presence
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call

TOKEN_OPTIONAL = frozenset({"ListOpenTables", "ListBots"})


class LobbyServicer:
    def __init__(
        self,
        streams: AccountStreams,
        open_tables: OpenTables,
        contacts: Contacts,
        presence: Presence,
        store: LobbyStore,
        players: Players,
    ) -> None:
        self._streams = streams
        self._open_tables = open_tables
        self._contacts = contacts
        self._presence = presence
        self._store = store
        self._players = players

    def WatchAccount(
        self, request: api.WatchAccountRequest, call: Call
    ) -> AsyncGenerator[bytes, None]:
        return self._streams.responses(call.caller, request)

    async def ListOpenTables(
        self, request: api.ListOpenTablesRequest, call: Call
    ) -> api.ListOpenTablesResponse:
        blocked = await self._store.blocked_for(call.caller.id)
        is_bot = call.caller.kind == account_pb2.ACCOUNT_KIND_BOT
        seen = (await self._open_tables.current()).seen_by(blocked, is_bot)
        return api.ListOpenTablesResponse(tables=[each.message for each in seen.listings.values()])

    async def ListBots(self, request: api.ListBotsRequest, call: Call) -> api.ListBotsResponse:
        page, blocked = Page.asked_for(request), await self._store.blocked_for(call.caller.id)
        online = await self._presence.bots()
        ids = [each for each in online if each.encode() > page.after and each not in blocked]
        found = await self._players.get_all(ids[: page.size], with_standings=True, with_ranks=True)
        bots = [
            api.OnlineBot(account=each.as_message(), standings=each.standings)
            for _, each in sorted(found.items())
            if each.ban is None
        ]
        return api.ListBotsResponse(
            bots=bots, next_page_token=page.next_token([each.encode() for each in ids])
        )

    async def SetRelation(
        self, request: api.SetRelationRequest, call: Call
    ) -> api.SetRelationResponse:
        other = await self._players.find(request.account_id, request.name)
        contact = await self._contacts.set(call.caller.id, other, request.relation)
        return api.SetRelationResponse(contact=contact)

    async def GetContact(
        self, request: api.GetContactRequest, call: Call
    ) -> api.GetContactResponse:
        other = await self._players.find(request.account_id)
        return api.GetContactResponse(contact=await self._contacts.get(call.caller.id, other))

    async def ListContacts(
        self, request: api.ListContactsRequest, call: Call
    ) -> api.ListContactsResponse:
        page = Page.asked_for(request)
        total, contacts = await self._contacts.page(call.caller.id, page.offset, page.size)
        return api.ListContactsResponse(
            contacts=contacts, next_page_token=page.next_offset_token(total)
        )
