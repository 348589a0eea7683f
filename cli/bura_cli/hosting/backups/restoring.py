"""Restoring a backup while play goes on, or accepting a database without one."""

import asyncio
from pathlib import Path

import grpc

from bura.internal.v1 import backup_pb2 as api
from bura_cli.failure import Failure
from bura_cli.hosting.backups.file import reading
from bura_cli.hosting.backups.players import (
    CALL_SECONDS,
    PlayersLocation,
    counted,
    describe_rows,
    describe_time,
    reach_players,
    warn,
)

_Call = grpc.aio.StreamStreamCall[api.LoadTablesRequest, api.LoadTablesResponse]

_UNCHANGED = "Nothing was restored."
_IN_DOUBT = "Either all of it was restored or none: bura admin audit shows which."
_REFUSALS = (grpc.StatusCode.FAILED_PRECONDITION, grpc.StatusCode.RESOURCE_EXHAUSTED)


def check(path: Path) -> None:
    with reading(path) as backup:
        for _ in backup.pieces():
            pass
    origin, made = backup.header
    print(f"{path} is whole. It was made at {describe_time(made)}, of the store {origin.store_id}.")


async def restore(
    where: PlayersLocation, path: Path, replace: bool = False, operator: str = ""
) -> None:
    if_stopped = _UNCHANGED
    try:
        with reading(path) as backup:
            async with reach_players(where) as players:
                call = players.stub.LoadTables(metadata=players.peer.metadata)
                begin = api.BeginLoad(replace=replace, operator=operator)
                await _ask(call, api.LoadTablesRequest(begin=begin))
                for piece in backup.pieces():
                    await _send(call, api.LoadTablesRequest(piece=piece))
                await _ask(call, api.LoadTablesRequest(finish=True))
                if_stopped = _IN_DOUBT
                try:
                    answer = await _ask(call, api.LoadTablesRequest(commit=True))
                except grpc.aio.AioRpcError as error:
                    if_stopped = _UNCHANGED if error.code() in _REFUSALS else _IN_DOUBT
                    raise
    except Failure as failure:
        raise Failure(f"{failure} {if_stopped}") from None
    except asyncio.CancelledError:
        warn(f"Stopped. {if_stopped}")
        raise
    made = describe_time(answer.outcome.made_at.ToDatetime())
    print(f"Restored {describe_rows(answer.outcome.counts)}, as of {made}.")
    report(answer.outcome)


def report(outcome: api.RestoreOutcome) -> None:
    """What a host should know after a restore."""
    if outcome.dropped_accounts:
        print(
            f"The backup lacks {counted(outcome.dropped_accounts, 'account', 'accounts')} that "
            "this store has had. Restoring a backup that has them brings them back."
        )
    if not outcome.HasField("unknown_since"):
        print("Whatever was erased, banned, changed or revoked since the backup stays so.")
        return
    warn(
        f"What happened after {describe_time(outcome.unknown_since.ToDatetime())} cannot be "
        "known, since the database that recorded it is not here. These may have come back: "
        "accounts that were erased, deleted or banned; passwords and recovery codes that were "
        "changed; sign-ins that were ended; bot keys that were revoked. Blocks made since are "
        "lost, and access tokens given since hold until they expire."
    )


async def start_afresh(where: PlayersLocation, operator: str) -> None:
    async with reach_players(where) as players:
        answer = await players.stub.StartAfresh(
            api.StartAfreshRequest(operator=operator),
            metadata=players.peer.metadata,
            timeout=CALL_SECONDS,
        )
    if answer.was_paired:
        print("This database and its Redis belong together already. Nothing was changed.")
        return
    print(
        "The services now use this database, which has "
        f"{counted(answer.accounts, 'account', 'accounts')}. Players of the one that Redis knew "
        "must sign up again, and their matches in play are cancelled. Its backups are never "
        "rotated away, and bura admin restore --replace brings it back."
    )


async def _send(call: _Call, request: api.LoadTablesRequest) -> None:
    try:
        await call.write(request)
    except (asyncio.InvalidStateError, grpc.aio.AioRpcError):
        await call.read()  # It raises the service's own reason.
        raise


async def _ask(call: _Call, request: api.LoadTablesRequest) -> api.LoadTablesResponse:
    await _send(call, request)
    answer = await call.read()
    if not isinstance(answer, api.LoadTablesResponse):
        raise Failure("The players service ended the restore without an answer.")
    return answer
