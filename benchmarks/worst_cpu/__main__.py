"""Prints a row for each case: the milliseconds of CPU that the services spend on one call."""

import argparse
import asyncio
import gzip
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import uvloop

from benchmarks.worst_cpu import inputs, probe
from benchmarks.worst_cpu.cases import CASES, chosen
from benchmarks.worst_cpu.cases.case import Case
from benchmarks.worst_cpu.meter import Cost, Meter, added
from benchmarks.worst_cpu.population import populating
from benchmarks.worst_cpu.rpcs import Request
from benchmarks.worst_cpu.scene import LIMITS, Holdings, Scene
from benchmarks.worst_cpu.stack import Stack, add_stack_options, running_stack
from benchmarks.worst_cpu.transports import Answer, Grpc, Json, Refusal, Transport
from bura_cli.running import allow_many_connections
from bura_client import BuraError

_HEADINGS = ("new", "at limits", "as JSON", "Redis", "one turn", "refusal", "as JSON")
_HISTORY = 10_000
_CUT_OFF_SECONDS = 5
_WORTH_REPEATING_MS = 10
_UNLIMITED = {"calls_per_second": 100_000}


class Bench:
    def __init__(self, stack: Stack, meter: Meter, new: Scene, at_limits: Scene) -> None:
        self._grpc, self._json = Grpc(stack, "127.0.0.1"), Json(stack, "127.0.0.1")
        self._meter = meter
        self._new = new
        self._at_limits = at_limits

    async def quick_row(self, case: Case) -> str:
        new, _ = await self._measure(case, self._new, self._grpc)
        return _row(case, new.cpu_ms, 0, 0, new.redis_ms, new.longest_turn_ms)

    async def row(self, case: Case) -> str:
        new, request = await self._measure(case, self._new, self._grpc)
        refusal, json_refusal, cause = Cost(), Cost(), ""
        if case.outcome == "served":
            allowed, refusal, json_refusal, cause = await self._oversized(case, request)
            new = Cost(*map(max, new, allowed))
        full, as_json = (await self._measure(case, self._at_limits, self._grpc))[0], Cost()
        if not case.is_grpc_only:
            as_json, _ = await self._measure(case, self._at_limits, self._json)
        _, redis_ms, turn_ms = map(max, new, full, as_json)
        figures = (new.cpu_ms, full.cpu_ms, as_json.cpu_ms, redis_ms, turn_ms)
        row = _row(case, *figures, refusal.cpu_ms, json_refusal.cpu_ms)
        return f"{row}  {cause if case.outcome == 'served' else case.outcome}"

    async def _measure(self, case: Case, scene: Scene, send: Transport) -> tuple[Cost, Request]:
        """The step's first call of the case's RPC, with the work that follows its answer."""
        measured: list[tuple[Cost, Request]] = []

        async def send_metered(request: Request, /) -> Answer:
            if measured or request.method.name != case.method:
                return await send(request)
            answers = []

            async def call() -> None:
                seconds = _CUT_OFF_SECONDS if case.outcome == "cut off" else None
                with suppress(TimeoutError):
                    answers.append(await asyncio.wait_for(send(request), seconds))

            await self._meter.until_idle()
            cost, reason = await self._meter.until_answered(call())
            outcome = "refused" if reason else "served" if answers else "cut off"
            if outcome != case.outcome:
                raise RuntimeError(f"{case.name} was {outcome} {reason}")
            measured.append((added(cost, await self._meter.until_idle()), request))
            if not answers:
                raise Refusal(reason)
            return answers[0]

        step = await case.step(scene)
        try:
            await step(send_metered)
        except Refusal:
            if not measured or case.outcome == "served":
                raise
        scene.end_case()
        return measured[0]

    async def _oversized(self, case: Case, request: Request) -> tuple[Cost, Cost, Cost, str]:
        """The costliest that is served, that is refused, and that is sent as gzipped JSON, and
        the cause of the second."""
        allowed, refusal, as_json, cause = Cost(), Cost(), Cost(), ""
        for path, length in inputs.oversized(request.method.input_type):
            spoilt = Request(request.token, case.method).until(request.is_last)
            spoilt.message.CopyFrom(request.message)
            inputs.fill(spoilt.message, path, length)
            cost, reason = await self._least_cost(partial(self._grpc, spoilt))
            if not reason:
                allowed = Cost(*map(max, allowed, cost))
            elif cost > refusal:
                refusal, cause = cost, f"{'.'.join(path)} of {length:,}"
            if not case.is_grpc_only and not request.method.server_streaming:
                gzipped = {"content-encoding": "gzip"}
                post = partial(self._json.post, spoilt, gzip.compress(spoilt.json), **gzipped)
                as_json = max(as_json, (await self._least_cost(post))[0])
        return allowed, refusal, as_json, cause

    async def _least_cost(self, call: Callable[[], Awaitable[object]]) -> tuple[Cost, str]:
        """A service's background work can fall within one try, but hardly within three."""
        tries = [await self._meter.until_answered(call())]
        while len(tries) < 3 and min(tries)[0].cpu_ms > _WORTH_REPEATING_MS:
            tries.append(await self._meter.until_answered(call()))
        return min(tries)[0], tries[0][1]


def _row(case: Case, *figures: float) -> str:
    return f"{case.name:30}" + "".join(f"{each:10.1f}" if each else " " * 10 for each in figures)


async def main(options: argparse.Namespace) -> None:
    cases = chosen(options.names, CASES)
    async with (
        running_stack(options.separate, options.source, [probe.__file__], **_UNLIMITED) as stack,
        populating(stack) as population,
        stack.redis.client() as redis,
    ):
        scenes = Scene(population, Holdings(), history=1), Scene(population, LIMITS, _HISTORY)
        for scene in scenes[: 1 if options.quick else 2]:
            await scene.account()
        await (meter := Meter(stack, redis)).learn_what_is_idle()
        bench = Bench(stack, meter, *scenes)
        print(" " * 30 + "".join(f"{each:>10}" for each in _HEADINGS) + "  the costliest refusal")
        broken = []
        for case in cases:
            try:
                print(await (bench.quick_row if options.quick else bench.row)(case), flush=True)
            except (RuntimeError, Refusal, BuraError) as error:
                print(f"{case.name:30}FAILED: {error!r}", flush=True)
                broken.append(case.name)
    if broken:
        raise SystemExit(f"These did not end as their cases say: {' '.join(broken)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.worst_cpu", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CASE", help="by default, all")
    parser.add_argument("--quick", action="store_true", help="only for a new account, by gRPC")
    add_stack_options(parser)
    allow_many_connections()
    uvloop.run(main(parser.parse_args()))
