"""One chaos run: bots play on one Redis layout under injected faults, and the logs are checked."""

import asyncio
import random
import sys
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field

from bura_client import BuraError
from bura_table.domain.state import BrokenLog, fold
from tests.chaos.checker import Findings
from tests.chaos.faults import FaultInjector
from tests.chaos.table_finders import table_finders
from tests.support.bots import Bot, Habits
from tests.support.deployment import Deployment, target
from tests.support.processes import BURA, ROOT
from tests.support.proxy import Proxy
from tests.support.redis_servers import DURABLE, local_redis
from tests.support.waiting import eventually

SECONDS_BETWEEN_FAULTS = 1.5
FINISHING_SECONDS = 150


@dataclass
class Report:
    findings: Findings = field(default_factory=Findings)
    faults: Counter = field(default_factory=Counter)
    tables_at_each_fault: list = field(default_factory=list)
    pauses: list = field(default_factory=list)


async def run(report, folder, layout, seed, tables, faults, without=None, say=print):
    rng = random.Random(f"{seed} {layout}")
    async with AsyncExitStack() as exits:
        redis = await exits.enter_async_context(
            local_redis(layout, folder, tls=False, settings=DURABLE)
        )
        mutant = ("env", f"PYTHONPATH={ROOT}", sys.executable, "-m", "tests.chaos.mutant", without)
        services = Deployment(
            folder,
            redis,
            3,
            2,
            2,
            mutant if without else (BURA,),
            retry_window=3600,
            start_timeout=30,
        )
        for process in services.processes:
            exits.callback(process.kill)
        await asyncio.gather(*(process.start() for process in services.processes))
        proxies = [await exits.enter_async_context(Proxy(each.port)) for each in services.tables]

        bots = []
        for number, finder in enumerate(finders := table_finders(tables)):
            connecting = services.connect(table_server=target(proxies), patience=120)
            client = await exits.enter_async_context(connecting)
            await client.sign_in_as_guest(f"Bot {number}")
            bots.append(
                Bot(
                    client,
                    finder.find_table,
                    Habits(think=1, mistake_rate=0.03),
                    random.Random(rng.random()),
                )
            )
        playing = [asyncio.create_task(bot.run()) for bot in bots]
        for task in playing:
            exits.callback(task.cancel)
        await eventually(lambda: _live_tables(bots) >= 0.9 * tables)

        injector = FaultInjector(services, proxies, bots, rng)
        catalogue = injector.catalogue()
        plan = catalogue[:faults] + [rng.choice(catalogue) for _ in range(faults - len(catalogue))]
        for number, (name, inject) in enumerate(rng.sample(plan, len(plan)), 1):
            await asyncio.sleep(SECONDS_BETWEEN_FAULTS)
            report.tables_at_each_fault.append(_live_tables(bots))
            say(f"{layout} {number}/{faults}: {name}, with {_live_tables(bots)} tables playing")
            await inject()
            report.faults[name] += 1

        for bot in bots:
            bot.leave()
        await asyncio.wait(playing, timeout=10 if without else FINISHING_SECONDS)
        report.pauses += _pauses(injector.kills, bots)
        await _check(report.findings, services, bots, playing, patience=0 if without else 90)
        report.findings.check_groups(bots, [finder.group for finder in finders])


def _live_tables(bots):
    return len({bot.table.id for bot in bots if bot.table})


def _pauses(kills, bots):
    """For each seat that a kill touched, its longest wait for a stream, an answer or a move."""
    for killed_at, gaps in kills:
        for sitting in (sitting for bot in bots for sitting in bot.sittings):
            waits = [
                end - max(start, killed_at)
                for start, end in sitting.waits
                if start < killed_at + 1 and end > killed_at
            ]
            longest = max([gaps.get(id(sitting), 0), *waits])
            if id(sitting) in gaps or longest > 0.5:
                yield longest


async def _check(findings, services, bots, playing, patience):
    for task in playing:
        if not task.done():
            findings.faults["stuck"].append("a bot's match never ended")
        elif task.exception():
            findings.faults["errors"].append(f"a bot met {task.exception()!r}")

    sat_at = {sitting.table_id for bot in bots for sitting in bot.sittings}
    for bot in (bot for bot in bots if bot.searches_given_up):
        # A search called off just as it took its seat leaves a table that rightly waits.
        for seating in await bot.client.live_tables():
            if seating.table_id not in sat_at:
                with suppress(BuraError):
                    await (await bot.client.join(seating.table_id)).resign()

    async def is_all_reported():
        return not await services.redis.keys("*:bookings") and not await services.redis.keys(
            "*:outbox"
        )

    with suppress(AssertionError):  # Whatever is left shows below, as stuck or uncounted.
        await eventually(is_all_reported, patience)
    sittings, last_states = defaultdict(list), {}
    for sitting in (sitting for bot in bots for sitting in bot.sittings):
        sittings[sitting.table_id].append(sitting)
    logs = await stored_logs(services.redis)
    for table_id in logs.keys() | sittings.keys():
        try:
            history = list(fold(logs.get(table_id, [])))
        except BrokenLog as error:
            findings.faults["doubled"].append(f"{table_id}: {error}")
            continue
        findings.check_table(table_id, history, sittings[table_id])
        if history:
            last_states[table_id] = history[-1]
        await asyncio.sleep(0)
    for bot in bots:
        history = [match async for match in bot.client.history(page_size=100)]
        findings.check_account(bot, await bot.client.standings(), history, last_states)
    findings.faults["errors"] += services.failures_logged


async def stored_logs(redis):
    logs = {}
    for primary in await redis.primaries():
        async with primary.client() as client:
            for key in await client.keys("*:log"):
                logs[key.decode().split(":")[2]] = await client.lrange(key, 0, -1)
    return logs
