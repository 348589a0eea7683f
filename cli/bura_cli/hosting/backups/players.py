"""Reaching the players service's backup API, and putting its answers in words."""

import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import grpc

from bura.internal.v1 import backup_pb2, backup_pb2_grpc
from bura_cli.failure import Failure
from bura_serving.auth.channels import channel_to
from bura_serving.auth.peers import Peer
from bura_serving.auth.tokens import Tokens

CALL_SECONDS = 30


class PlayersLocation(NamedTuple):
    address: str
    secret: str
    ca: Path | None = None


class Players(NamedTuple):
    stub: "backup_pb2_grpc.BackupServiceAsyncStub"
    peer: Peer


@asynccontextmanager
async def reach_players(where: PlayersLocation) -> AsyncIterator[Players]:
    tls = grpc.ssl_channel_credentials(where.ca.read_bytes()) if where.ca else None
    peer = Peer(channel_to(where.address, tls), Tokens(where.secret), "backup")
    try:
        yield Players(backup_pb2_grpc.BackupServiceStub(peer.channel), peer)
    except grpc.aio.AioRpcError as error:
        cause = str(error.details()).rstrip(".")
        did = "refused" if error.code() is grpc.StatusCode.FAILED_PRECONDITION else "failed"
        raise Failure(f"The players service at {where.address} {did}: {cause}.") from None
    finally:
        await peer.close()


def describe_rows(counts: Sequence[backup_pb2.RowCount]) -> str:
    rows = {count.table: count.rows for count in counts}
    matches = counted(rows.get("matches", 0), "match", "matches")
    return f"{counted(rows.get('accounts', 0), 'account', 'accounts')} and {matches}"


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def describe_time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} UTC"


def warn(sentences: str) -> None:
    print(f"WARNING: {sentences}", file=sys.stderr)
