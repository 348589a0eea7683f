"""Prints a row for each RPC, in milliseconds of CPU in whichever service used most."""

import asyncio
import gzip
import json
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import grpc
import httpx
import uvloop
from google.protobuf.json_format import MessageToJson
from google.protobuf.message_factory import GetMessageClass

from benchmarks.worst_cpu import inputs, probe
from benchmarks.worst_cpu.case import Case
from benchmarks.worst_cpu.cases import Cases
from bura.v1 import (
    account_pb2,
    admin_pb2,
    archive_pb2,
    coach_pb2,
    invitation_pb2,
    lesson_pb2,
    lobby_pb2,
    matchmaker_pb2,
    progress_pb2,
    puzzle_pb2,
    replay_pb2,
    standings_pb2,
    table_pb2,
    tournament_pb2,
)
from bura_cli.hosting.children import free_port
from tests.oidc.provider import Provider
from tests.support.deployment import deployed
from tests.support.processes import Process
from tests.support.redis_servers import local_redis

_PLAYERS_PROTOS = (account_pb2, standings_pb2, matchmaker_pb2, invitation_pb2, table_pb2, lobby_pb2)
_COACH_PROTOS = (coach_pb2, lesson_pb2, puzzle_pb2, replay_pb2, progress_pb2)
METHODS: dict[str, Any] = {
    method.name: method
    for module in (*_PLAYERS_PROTOS, *_COACH_PROTOS, tournament_pb2, admin_pb2, archive_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
_OWNERS = {
    "TableService": "tables",
    "TableAdminService": "tables",
}
_OWNERS |= dict.fromkeys(
    ("AccountService", "StandingsService", "AdminService", "ArchiveAdminService"), "players"
)
_OWNERS |= {name: "coaches" for file in _COACH_PROTOS for name in file.DESCRIPTOR.services_by_name}
_NEVER_ENDING = ("FindMatch", "WatchInvitation", "WatchAccount", "WatchTournament")
_CALL_SECONDS = 300
_WORTH_REPEATING_MS = 10


class Cost(NamedTuple):
    cpu_ms: float = 0
    longest_turn_ms: float = 0


class Bench:
    def __init__(self, services: Any, gateway: Any, folder: Path, exits: AsyncExitStack) -> None:
        self._services = services
        self._figures = [probe.figures_of(each.popen.pid, folder) for each in services.processes]
        self._gateway_figures = [probe.figures_of(gateway.popen.pid, folder)]
        self._http = httpx.AsyncClient(base_url=f"http://{gateway.address}", trust_env=False)
        exits.push_async_callback(self._http.aclose)

    async def row(self, case: Case) -> str:
        method = METHODS[case.method.partition(",")[0]]
        owner = _OWNERS.get(method.containing_service.name, "matchmakers")
        request = GetMessageClass(method.input_type)(**case.request)
        async with grpc.aio.insecure_channel(getattr(self._services, owner)[0].address) as channel:
            await channel.channel_ready()
            call = partial(_call, channel, method, case.token)
            allowed, refusal = await _cost_of(partial(call, request), self._figures)
            if bool(refusal) != bool(case.refusal):
                raise RuntimeError(f"{case.method} was {refusal or 'allowed'}")
            if refusal:
                return _line(
                    case.method, Cost(0, allowed.longest_turn_ms), allowed, Cost(), case.refusal
                )
            worst, cause, in_gateway = Cost(), "", Cost()
            for path, length in inputs.oversized(method.input_type):
                spoilt = GetMessageClass(method.input_type)(**case.request)
                inputs.fill(spoilt, path, length)
                cost, refusal = await _least_cost_of(partial(call, spoilt), self._figures)
                if not refusal:
                    allowed = Cost(*map(max, allowed, cost))
                elif cost > worst:
                    worst, cause = cost, f"{'.'.join(path)} of {length:,}"
                if "Admin" not in method.full_name and not method.server_streaming:
                    body = gzip.compress(
                        MessageToJson(spoilt, indent=None, ensure_ascii=False).encode()
                    )
                    post = partial(self._post, method, body)
                    cost, _ = await _least_cost_of(post, self._gateway_figures)
                    in_gateway = max(in_gateway, cost)
        return _line(case.method, allowed, worst, in_gateway, cause)

    async def _post(self, method: Any, body: bytes) -> str:
        headers = {"content-type": "application/json", "content-encoding": "gzip"}
        path = f"/api/{method.containing_service.full_name}/{method.name}"
        return (await self._http.post(path, content=body, headers=headers)).text


def _line(method: str, allowed: Cost, refused: Cost, in_gateway: Cost, cause: str) -> str:
    figures = (*allowed, refused.cpu_ms, in_gateway.cpu_ms)
    return (
        f"{method:28}"
        + "".join(f"{each:9.1f}" if each else " " * 9 for each in figures)
        + f"  {cause}"
    )


async def _call(channel: Any, method: Any, token: str, request: Any) -> str:
    """Reads the whole answer. Returns the refusal, if there is one."""
    call = channel.unary_stream(f"/{method.containing_service.full_name}/{method.name}")(
        request.SerializeToString(),
        metadata=[("authorization", f"Bearer {token}")] if token else [],
        timeout=_CALL_SECONDS,
    )
    try:
        while await call.read() is not grpc.aio.EOF and method.name not in _NEVER_ENDING:
            pass
    except grpc.aio.AioRpcError as error:
        return f"{error.code().name} {error.details()}"
    finally:
        call.cancel()
    return ""


async def _cost_of(call: Callable[[], Awaitable[str]], figures: list[Any]) -> tuple[Cost, str]:
    await _next_tick(figures)
    before = [each[probe.CPU] for each in figures]
    for each in figures:
        each[probe.LONGEST_TURN] = 0
    outcome = await call()
    await _next_tick(figures)
    cpu = max(each[probe.CPU] - start for each, start in zip(figures, before, strict=True))
    return Cost(1000 * cpu, 1000 * max(each[probe.LONGEST_TURN] for each in figures)), outcome


async def _least_cost_of(
    call: Callable[[], Awaitable[str]], figures: list[Any]
) -> tuple[Cost, str]:
    """A service's background work can fall within one try, but hardly within three."""
    tries = [await _cost_of(call, figures)]
    while len(tries) < 3 and min(tries)[0].cpu_ms > _WORTH_REPEATING_MS:
        tries.append(await _cost_of(call, figures))
    return min(tries)[0], tries[0][1]


async def _next_tick(figures: list[Any]) -> None:
    ticks = [each[probe.TICKS] for each in figures]
    while any(each[probe.TICKS] == tick for each, tick in zip(figures, ticks, strict=True)):  # noqa: ASYNC110
        await asyncio.sleep(probe.INTERVAL_SECONDS)


async def rows() -> AsyncIterator[str]:
    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        program, port = (sys.executable, probe.__file__), free_port()
        redis = await exits.enter_async_context(local_redis("single", folder))
        provider = await Provider(folder).start()
        exits.callback(provider.kill)
        given = {"calls_per_second": 100_000, "sign_ups_per_hour": 100_000}
        listed = json.dumps([provider.settings_as("club")])
        services = await exits.enter_async_context(
            deployed(
                folder,
                redis,
                program=program,
                oidc_providers=listed,
                **given,
            )
        )
        command = [*program, "serve", "gateway", "--port", port]
        gateway = Process(command, folder / "gateway.log", port, **services.tables[0].settings)
        exits.callback(gateway.kill)
        await gateway.start()
        bench, left_out = Bench(services, gateway, folder, exits), set(METHODS)
        async for case in Cases(services, provider, exits):
            yield await bench.row(case)
            left_out.discard(case.method)
        if left_out:
            raise RuntimeError(f"No case for {', '.join(sorted(left_out))}")


async def main() -> None:
    print(f"{'':28}  allowed  its turn refused  gateway  the costliest refusal")
    async for row in rows():
        print(row, flush=True)


uvloop.run(main())
