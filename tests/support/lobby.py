"""Asking one matchmaker for a table, with any `Rules` message and no retries."""

import grpc

from bura.v1 import game_pb2 as game
from bura.v1 import invitation_pb2, invitation_pb2_grpc, matchmaker_pb2, matchmaker_pb2_grpc
from bura_cli.hosting.children import free_port
from tests.support.playing import bearer


def rules(variant="five-card", **fields):
    return game.Rules(variant="VARIANT_" + variant.upper().replace("-", "_"), **fields)


class Lobby:
    def __init__(self, exits, matchmaker, client):
        channel = grpc.aio.insecure_channel(matchmaker.address)
        exits.push_async_callback(channel.close)
        self._matchmaker = matchmaker_pb2_grpc.MatchmakerServiceStub(channel)
        self._invitations = invitation_pb2_grpc.InvitationServiceStub(channel)
        self._as_client = {"metadata": bearer(client), "wait_for_ready": True}

    async def play_computer(self, rules, **terms):
        request = matchmaker_pb2.PlayComputerRequest(
            rules=rules, computer_level="LEVEL_EASY", **terms
        )
        return (await self._matchmaker.PlayComputer(request, **self._as_client)).seating

    def search(self, rules, **terms):
        """The stream of its progress."""
        request = matchmaker_pb2.FindMatchRequest(rules=rules, **terms)
        return self._matchmaker.FindMatch(request, **self._as_client)

    async def invite(self, rules, **terms):
        options = invitation_pb2.TableOptions(rules=rules, start_when_full=True, **terms)
        request = invitation_pb2.CreateInvitationRequest(options=options)
        return (await self._invitations.CreateInvitation(request, **self._as_client)).invitation

    async def join(self, code):
        request = invitation_pb2.JoinInvitationRequest(code=code)
        return (await self._invitations.JoinInvitation(request, **self._as_client)).invitation

    async def open_rematch(self, table_id):
        request = invitation_pb2.OpenRematchRequest(table_id=table_id)
        return (await self._invitations.OpenRematch(request, **self._as_client)).invitation

    async def live_tables(self):
        request = matchmaker_pb2.ListLiveTablesRequest()
        return (await self._matchmaker.ListLiveTables(request, **self._as_client)).seatings

    async def public_table_ids(self, page_size):
        request, ids = matchmaker_pb2.ListPublicTablesRequest(page_size=page_size), []
        while True:
            page = await self._matchmaker.ListPublicTables(request, **self._as_client)
            assert len(page.tables) <= page_size
            ids += [listed.table.id for listed in page.tables]
            if not page.next_page_token:
                return ids
            request.page_token = page.next_page_token


async def seating_from(search):
    while not (response := await search.read()).HasField("seating"):
        pass
    return response.seating


async def cut_off_results(site):
    """Starts the table service again, with no way to reach a matchmaker."""
    (tables,) = site.tables
    tables.kill()
    tables.settings = tables.settings | {"matchmaker_address": f"127.0.0.1:{free_port()}"}
    await tables.start()
