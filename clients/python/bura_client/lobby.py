"""The client's calls about other players: the account's stream, open tables, contacts and bots."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from bura.v1 import lobby_pb2 as api
from bura.v1 import lobby_pb2_grpc
from bura_client.link import Link


class LobbyCalls:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._lobby = link.matchmaker.stub(lobby_pb2_grpc.LobbyServiceStub)

    async def watch_account(self, *, away: bool = False) -> AsyncGenerator[api.AccountState, None]:
        """Its invitations, challenges and tables, now and after each change. The account is
        online, and unless `away` present, until this is closed."""
        request, last = api.WatchAccountRequest(away=away), None
        async with aclosing(self._link.follow(self._lobby.WatchAccount, request)) as responses:
            async for response in responses:
                if response.HasField("account") and response.account != last:
                    yield (last := response.account)

    async def open_tables(self) -> list[api.OpenTable]:
        """Who is waiting, and on what terms. Pass one to `join_open_table`."""
        request = api.ListOpenTablesRequest()
        return list((await self._link.ask(self._lobby.ListOpenTables, request)).tables)

    async def watch_open_tables(self) -> AsyncGenerator[list[api.OpenTable], None]:
        """The whole list, now and after each change."""
        request = api.WatchAccountRequest(open_tables=True)
        tables: dict[str, api.OpenTable] = {}
        async with aclosing(self._link.follow(self._lobby.WatchAccount, request)) as responses:
            async for response in responses:
                if response.HasField("open_tables"):
                    change = response.open_tables
                    gone = set(tables if change.reset else change.removed_ids)
                    tables = {key: each for key, each in tables.items() if key not in gone}
                    tables |= {each.id: each for each in change.tables}
                    yield list(tables.values())

    async def bots(self, *, page_size: int = 0) -> AsyncGenerator[api.OnlineBot, None]:
        """Those that are online, fetching each page as it is reached."""
        request = api.ListBotsRequest(page_size=page_size)
        async for page in self._link.pages(self._link.matchmaker, self._lobby.ListBots, request):
            for bot in page.bots:
                yield bot

    async def follow(self, account_id: str = "", *, name: str = "") -> api.Contact:
        return await self._set_relation(account_id, name, api.RELATION_FOLLOW)

    async def block(self, account_id: str = "", *, name: str = "") -> api.Contact:
        return await self._set_relation(account_id, name, api.RELATION_BLOCK)

    async def remove_contact(self, account_id: str = "", *, name: str = "") -> api.Contact:
        """Stops following or blocking them."""
        return await self._set_relation(account_id, name, api.RELATION_UNSPECIFIED)

    async def contact(self, account_id: str) -> api.Contact:
        request = api.GetContactRequest(account_id=account_id)
        return (await self._link.ask(self._lobby.GetContact, request)).contact

    async def contacts(self, *, page_size: int = 0) -> AsyncGenerator[api.Contact, None]:
        """Those followed, the online ones first, and then those blocked."""
        request, route = api.ListContactsRequest(page_size=page_size), self._link.matchmaker
        async for page in self._link.pages(route, self._lobby.ListContacts, request):
            for contact in page.contacts:
                yield contact

    async def _set_relation(
        self, account_id: str, name: str, relation: api.Relation.ValueType
    ) -> api.Contact:
        request = api.SetRelationRequest(account_id=account_id, name=name, relation=relation)
        return (await self._link.ask(self._lobby.SetRelation, request)).contact
