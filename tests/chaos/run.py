"""One chaos run: bots play on one Redis layout under injected faults, and all is then checked."""

import asyncio
import random
from contextlib import AsyncExitStack

from tests.chaos.checker import Findings
from tests.chaos.company import Company
from tests.chaos.crowd import Crowd
from tests.chaos.evidence import gather_evidence
from tests.chaos.failures import kept_on_failure
from tests.chaos.injector import Injector
from tests.chaos.log_copies import LogCopies
from tests.chaos.results_feed import following_results
from tests.chaos.stack import running


async def play(plan, folder, say=print):
    rng = random.Random(f"{plan.seed} {plan.layout}")
    async with running(plan, folder) as stack, AsyncExitStack() as exits:
        copies, crowd = LogCopies(stack.redis), Crowd(plan)
        exits.callback(asyncio.create_task(copies.keep_copying()).cancel)
        feed = await exits.enter_async_context(following_results(stack))
        await crowd.gather(stack, exits, rng)
        company = Company(stack, plan, rng)
        await company.connect(exits)
        socialising = asyncio.create_task(company.run() if plan.company else asyncio.sleep(0))
        exits.callback(socialising.cancel)
        injector = Injector(plan, stack, crowd, say)
        if await crowd.plays_on(moves=3 * plan.tables):
            await injector.inject_all(rng)
        if not crowd.stalls:
            await crowd.plays_on(moves=plan.moves - crowd.moves_acknowledged)
        company.is_leaving = True
        await crowd.leave()
        await socialising
        evidence = await gather_evidence(plan, stack, crowd, copies, feed)
    evidence.faults, evidence.company = injector.faults, company
    return evidence


async def run(plan, folder):
    findings = Findings()
    with kept_on_failure(folder, plan, findings):
        findings.check_run(await play(plan, folder))
    return findings
