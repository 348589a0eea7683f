"""An archive on its own, and matches to give it."""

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
    tournament_data_pb2_grpc,
    trainer_data_pb2,
    trainer_data_pb2_grpc,
)
from bura.v1 import archive_pb2, archive_pb2_grpc, game_pb2, table_pb2
from bura_players.service import ArchiveService
from bura_players.settings import MAX_MESSAGE_BYTES, ArchiveSettings, DatabaseSettings
from bura_players.times import timestamp
from bura_serving.auth.tokens import Role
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
        for stub, role in (
            (archiving_pb2_grpc.ArchiveServiceStub, Role.SERVICE),
            (archiving_pb2_grpc.ArchiveBackupServiceStub, Role.SERVICE),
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

    async def get(self, table_id):
        return await self.GetMatch(api.GetMatchRequest(table_id=table_id))

    async def history(self, account_id, **request):
        """Every page's ids."""
        asked, pages = api.ListPlayerMatchesRequest(account_id=account_id, **request), []
        while not pages or asked.page_token:
            page = await self.ListPlayerMatches(asked)
            pages.append(ids_of(page.matches))
            asked.page_token = page.next_page_token
        return pages

    async def results(self, **request):
        asked = archive_pb2.StreamResultsRequest(stop_at_end=True, **request)
        return [each async for each in self.StreamResults(asked)]

    async def review(self, table_id, mistakes=1):
        """Of a match for two, with that many mistakes by each. Returns whether it was kept."""
        sources = [{"table_id": table_id, "hand": 1, "number": n} for n in range(mistakes)]
        seat = {"kinds": [{"decisions": 7}], "mistakes": [{"source": each} for each in sources]}
        request = trainer_data_pb2.StoreReviewRequest(
            table_id=table_id, review={"complete": True}, seats=[seat, seat]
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
        while not (await self.EraseAccount(api.EraseAccountRequest(account_id=account_id))).done:
            pass

    async def dump(self):
        return b"".join([each.piece async for each in self.DumpTables(api.DumpTablesRequest())])

    async def load(self, dump, replace=False, piece_bytes=100_000):
        """Returns the answer to `finish`."""
        steps = [
            {"begin": {"replace": replace}},
            *({"piece": dump[at : at + piece_bytes]} for at in range(0, len(dump), piece_bytes)),
            {"finish": True},
            {"commit": True},
        ]
        call = self.LoadTables()
        with suppress(asyncio.InvalidStateError, grpc.RpcError):  # Reading gives the refusal.
            for step in steps:
                await call.write(api.LoadTablesRequest(**step))
        return [await call.read() for _ in range(3)][1]


@asynccontextmanager
async def archive_client(address):
    options = [("grpc.max_reconnect_backoff_ms", 200), ("grpc.enable_http_proxy", 0)]
    async with grpc.aio.insecure_channel(address, options) as channel:
        yield ArchiveClient(channel)


@asynccontextmanager
async def archive_in_this_process(url, port=0, **settings):
    """The real server on a real port, without the second that a process takes to start."""
    server = Server(ServerSettings(secret=SECRET, port=port), max_message_bytes=MAX_MESSAGE_BYTES)
    where = DatabaseSettings(database_url=url)
    async with AsyncExitStack() as exits:
        exits.push_async_callback(server.stop)
        await server.start([ArchiveService(ArchiveSettings(**settings), where)])
        client = await exits.enter_async_context(archive_client(server.address))
        client.address, client.url, client.stop = server.address, url, exits.aclose
        yield client


async def until_only_in_the_archive(services, table_id):
    async def is_a_tombstone():
        keys = await services.redis.keys(f"*:{table_id}:*")
        is_alone = keys == [table_keys(table_id).archive]
        return is_alone and await on_key(services.redis, "STRLEN", keys[0]) < 100

    await eventually(is_a_tombstone)
