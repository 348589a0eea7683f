"""A players service on its own, and matches to give it."""

import asyncio
import json
import secrets
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

import grpc

from bura.internal.v1 import archiving_pb2 as api
from bura.internal.v1 import (
    archiving_pb2_grpc,
    backup_pb2,
    backup_pb2_grpc,
    directory_pb2_grpc,
    feed_pb2_grpc,
    moderation_pb2_grpc,
    screening_pb2_grpc,
    tournament_data_pb2_grpc,
    trainer_data_pb2,
    trainer_data_pb2_grpc,
)
from bura.v1 import (
    account_pb2,
    account_pb2_grpc,
    admin_pb2,
    admin_pb2_grpc,
    archive_pb2,
    archive_pb2_grpc,
    game_pb2,
    standings_pb2_grpc,
    table_pb2,
)
from bura_cli.hosting.children import free_port
from bura_players.matches import history
from bura_players.matches import store as matches
from bura_players.matches.match import IncomingMatch
from bura_players.service import PlayersService
from bura_players.settings import MAX_MESSAGE_BYTES, DatabaseSettings, PlayersPeers, PlayersSettings
from bura_players.storage import identity
from bura_players.storage.database import Database
from bura_players.storage.database_url import with_driver
from bura_players.times import timestamp
from bura_serving.auth.tokens import Role
from bura_serving.calls.pages import Page
from bura_serving.server import Server
from bura_serving.settings import ServerSettings
from bura_table.storage.keys import table_keys
from tests.support.accounts import token_for
from tests.support.deployment import SECRET
from tests.support.stored_keys import on_key
from tests.support.waiting import eventually

DAY_MS = 86_400_000
WEBHOOK_SECRET = "whsec_" + "dGVzdHMg" * 4


def new_account():
    return secrets.token_hex(10)


def days_ago(days):
    return int(time.time() * 1000 - days * DAY_MS)


def finished(*accounts, at=None, variant=1, rated=False, public=True, winner=0, **request):
    """A StoreMatchRequest. An empty account is the computer."""
    accounts = accounts or (new_account(), new_account())
    players = [{"account_id": each, "name": f"ნინო {each}"} for each in accounts]
    made = api.StoreMatchRequest(**request)
    made.match.table.CopyFrom(
        table_pb2.Table(
            id=secrets.token_hex(12),
            rules=game_pb2.Rules(variant=variant),
            players=players,
            rated=rated,
            public=public,
        )
    )
    made.match.result.CopyFrom(game_pb2.MatchResult(winning_side=winner))
    made.match.finished_at.CopyFrom(timestamp(at or days_ago(1)))
    made.details.record_json = json.dumps({"table_id": made.match.table.id, "players": players})
    made.details.timeline.events.add(elapsed_ms=1200, seat=0)
    made.details.log = secrets.token_bytes(40)
    return made


def ids_of(matches):
    """Of summaries, or of messages that hold one."""
    return [getattr(each, "match", each).table.id for each in matches]


class ArchiveClient:
    """Each RPC is a method, which sends the right token."""

    def __init__(self, channel):
        self.channel = channel
        self.accounts = account_pb2_grpc.AccountServiceStub(channel)
        self.standings = standings_pb2_grpc.StandingsServiceStub(channel)
        for stub, role in (
            (archiving_pb2_grpc.ArchiveServiceStub, Role.SERVICE),
            (backup_pb2_grpc.BackupServiceStub, Role.SERVICE),
            (directory_pb2_grpc.DirectoryServiceStub, Role.SERVICE),
            (feed_pb2_grpc.FeedServiceStub, Role.SERVICE),
            (moderation_pb2_grpc.ModerationServiceStub, Role.SERVICE),
            (screening_pb2_grpc.ScreeningServiceStub, Role.SERVICE),
            (admin_pb2_grpc.AdminServiceStub, Role.OPERATOR),
            (tournament_data_pb2_grpc.TournamentDataServiceStub, Role.SERVICE),
            (trainer_data_pb2_grpc.TrainerDataServiceStub, Role.SERVICE),
            (archive_pb2_grpc.ArchiveAdminServiceStub, Role.OPERATOR),
        ):
            metadata = (("authorization", f"Bearer {token_for(role)}"),)
            for name, method in vars(stub(channel)).items():
                setattr(self, name, partial(method, metadata=metadata))

    async def store(self, *requests):
        for request in requests:
            await self.StoreMatch(request)
        return ids_of(requests)

    async def store_migrated(self, request, keep_until_ms=0):
        """As a migration does. Only for a service in this process."""
        arrival = IncomingMatch.checked(request)
        arrival = arrival._replace(is_news=False, is_to_count=False, keep_until_ms=keep_until_ms)
        await self.database.write(matches.store, [arrival], [], days_ago(0))
        return request.match.table.id

    async def new_guest(self, name=""):
        """Its credentials."""
        request = account_pb2.SignInAsGuestRequest(name=name)
        return (await self.accounts.SignInAsGuest(request)).credentials

    async def get(self, table_id):
        return await self.GetMatch(api.GetMatchRequest(table_id=table_id))

    async def history(self, account_id, page_size=0, page_token="", is_scored=True, **wanted):
        """Every page's ids. Only for a service in this process."""
        asked = admin_pb2.ListMatchesOfPlayerRequest(page_size=page_size, page_token=page_token)
        wanted, pages = history.Filter(account_id, is_scored=is_scored, **wanted), []
        while not pages or asked.page_token:
            read = self.database.read(history.summaries, wanted, Page.asked_for(asked))
            page, asked.page_token = await read
            pages.append(ids_of(page))
        return pages

    async def results(self, **request):
        asked = archive_pb2.StreamResultsRequest(stop_at_end=True, **request)
        return [each async for each in self.StreamResults(asked)]

    async def review(self, table_id, mistakes=1, version="new"):
        """Of a match for two, with that many mistakes by each. Returns whether it was kept."""
        sources = [{"table_id": table_id, "hand": 1, "number": n} for n in range(mistakes)]
        seat = {"kinds": [{"decisions": 7}], "mistakes": [{"source": each} for each in sources]}
        request = trainer_data_pb2.StoreReviewRequest(
            table_id=table_id,
            review={"complete": True, "coach_version": version},
            seats=[seat, seat],
        )
        return (await self.StoreReview(request)).kept

    async def attempt(self, account_id, puzzle_id, correct=True, **fields):
        fields = {
            "request_id": secrets.token_hex(8),
            "move": "0 fold",
            "puzzle_rating": 1500,
        } | fields
        return await self.StoreAttempt(
            trainer_data_pb2.StoreAttemptRequest(
                account_id=account_id, puzzle_id=puzzle_id, correct=correct, **fields
            )
        )

    async def erase(self, account_id):
        await self.ErasePlayer(admin_pb2.ErasePlayerRequest(account=account_id))

    async def dump(self):
        return b"".join(
            [each.piece async for each in self.DumpTables(backup_pb2.DumpTablesRequest())]
        )

    async def load(self, dump, replace=False, piece_bytes=100_000):
        """Returns the outcome."""
        steps = [
            {"begin": {"replace": replace}},
            *({"piece": dump[at : at + piece_bytes]} for at in range(0, len(dump), piece_bytes)),
            {"finish": True},
            {"commit": True},
        ]
        call = self.LoadTables()
        with suppress(asyncio.InvalidStateError, grpc.RpcError):  # Reading gives the refusal.
            for step in steps:
                await call.write(backup_pb2.LoadTablesRequest(**step))
        return [await call.read() for _ in range(3)][-1].outcome


@asynccontextmanager
async def archive_client(address):
    options = [("grpc.max_reconnect_backoff_ms", 200), ("grpc.enable_http_proxy", 0)]
    async with grpc.aio.insecure_channel(address, options) as channel:
        yield ArchiveClient(channel)


@asynccontextmanager
async def archive_in_this_process(url, port=0, **settings):
    """The real server on a real port, without the second that a process takes to start. It has no
    live play beside it."""
    server = Server(ServerSettings(secret=SECRET, port=port), max_message_bytes=MAX_MESSAGE_BYTES)
    where = DatabaseSettings(database_url=url)
    async with AsyncExitStack() as exits:
        exits.push_async_callback(server.stop)
        nowhere = f"127.0.0.1:{free_port()}"
        peers = PlayersPeers(matchmaker_address=nowhere, table_address=nowhere)
        service = PlayersService(PlayersSettings(**settings), where, peers, server)
        await server.start([service])
        await pair(service.database)
        client = await exits.enter_async_context(archive_client(server.address))
        client.address, client.url, client.stop = server.address, url, exits.aclose
        client.database = service.database
        yield client


@asynccontextmanager
async def opened_database(url):
    database = Database(with_driver(url))
    try:
        await database.open()
        await pair(database)
        yield database
    finally:
        await database.close()


async def pair(database):
    """As if it had claimed a Redis."""
    await database.write_any_store(identity.change, state=identity.State.PAIRED)
    await database.read_store()


async def until_only_in_the_archive(services, table_id):
    async def is_a_tombstone():
        keys = await services.redis.keys(f"*:{table_id}:*")
        is_alone = keys == [table_keys(table_id).archive]
        return is_alone and await on_key(services.redis, "STRLEN", keys[0]) < 100

    await eventually(is_a_tombstone)
