"""Runs a load test in worker processes, and collects what they see each second."""

import asyncio
import json
import math
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import asdict

from bura_client import BuraError
from bura_loadtest.accounts import AccountPool
from bura_loadtest.gateway.channel import check_socket
from bura_loadtest.meters import Meter, metering
from bura_loadtest.plan import Plan, Target, Transport
from bura_loadtest.results import Results
from bura_loadtest.tally import Tally
from bura_loadtest.worker import LAST_REPORT

_CLEANUP_SECONDS = 60
_RAMP_POLL_SECONDS = 0.1
_MAX_REPORT_BYTES = 2**28


class CannotLoad(Exception):
    pass


async def run_load(
    target: Target,
    results: Results,
    worker_module: str,
    on_progress: Callable[[], object],
    meters: Sequence[Meter] = (),
) -> None:
    """Fills in `results` as it goes, so they hold what was measured even if it is cancelled.

    Running `worker_module` must call `worker.work`.
    `on_progress` is called each second, and at the moments that measuring starts and ends.
    """
    plan = results.plan
    await _check_reachable(target, plan)
    async with AsyncExitStack() as exits:
        workers = [
            await exits.enter_async_context(_worker(worker_module, number, plan, target))
            for number in range(plan.workers)
        ]
        for worker in workers:  # Closing every input first lets them clean up in parallel.
            assert worker.stdin
            exits.callback(worker.stdin.close)
        await _ramp_up(workers, results, on_progress)
        async with metering(meters) as results.usage:
            await _measure(workers, results, on_progress)


async def _check_reachable(target: Target, plan: Plan) -> None:
    try:
        async with AsyncExitStack() as exits:
            await AccountPool(target, plan, exits).new_account(0)
        if plan.transport == Transport.WEBSOCKET:
            await check_socket(target.gateway, target.ca_pem)
    except BuraError as error:
        causes = getattr(error, "__notes__", []) if target.gateway else []  # Such as a certificate.
        raise CannotLoad(" ".join([str(error), *causes])) from None


async def _ramp_up(
    workers: list[asyncio.subprocess.Process], results: Results, on_progress: Callable[[], object]
) -> None:
    while not results.is_measuring:
        second, began, are_ready = Tally(), time.monotonic(), False
        while not are_ready and time.monotonic() < began + 1:
            await asyncio.sleep(_RAMP_POLL_SECONDS)
            tally, are_ready = await _collect(workers)
            second.tables_playing = second.players = 0
            second.add(tally)
        results.add(second, time.monotonic() - began)
        results.is_measuring = are_ready
        on_progress()


async def _measure(
    workers: list[asyncio.subprocess.Process], results: Results, on_progress: Callable[[], object]
) -> None:
    began, duration = time.monotonic(), results.plan.duration
    for second in range(1, math.ceil(duration) + 1):
        await asyncio.sleep(began + min(second, duration) - time.monotonic())
        tally, _ = await _collect(workers, is_last=second >= duration)
        results.add(tally, time.monotonic() - began - results.seconds)
        on_progress()


async def _collect(
    workers: list[asyncio.subprocess.Process], is_last: bool = False
) -> tuple[Tally, bool]:
    """Returns the workers' combined tally, and whether all have finished their ramp."""
    for worker in workers:
        assert worker.stdin
        with suppress(RuntimeError):  # It has ended, which the read below finds.
            worker.stdin.write(LAST_REPORT if is_last else b"\n")
    total, are_ready = Tally(), True
    for worker in workers:
        assert worker.stdout
        report = json.loads(await worker.stdout.readline() or '{"failure": "A worker has died."}')
        if "failure" in report:
            raise CannotLoad(report["failure"])
        total.add(Tally(**report["tally"]))
        are_ready &= report["is_ready"]
    return total, are_ready


@asynccontextmanager
async def _worker(
    module: str, number: int, plan: Plan, target: Target
) -> AsyncIterator[asyncio.subprocess.Process]:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", module),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=_MAX_REPORT_BYTES,
        start_new_session=True,  # After Ctrl-C it still has matches to resign.
    )
    assert process.stdin
    job = {"number": number, "plan": asdict(plan.for_one_worker()), "target": asdict(target)}
    process.stdin.write(json.dumps(job).encode() + b"\n")
    try:
        yield process
    finally:
        process.stdin.close()
        try:
            await asyncio.wait_for(process.wait(), _CLEANUP_SECONDS)
        except TimeoutError:
            process.kill()
            await process.wait()
