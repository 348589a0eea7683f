"""Everything that a signed-in bot does at once, until it is stopped."""

import asyncio
from contextlib import suppress

from bura_cli.bot.challenges import Challenges
from bura_cli.bot.commitments import Commitments
from bura_cli.bot.log import log
from bura_cli.bot.policy import Policy
from bura_cli.bot.pool import Pool
from bura_cli.bot.seeking import Seek, keep_seeking
from bura_cli.bot.tournaments import TournamentChoice, Tournaments
from bura_client import Client

_WITHDRAWING_SECONDS = 2


async def stay_online(
    client: Client, pool: Pool, policy: Policy, choice: TournamentChoice, seek: Seek | None
) -> None:
    """Raises what it cannot outwait, such as a ban or the end of its sign-in."""
    tasks, is_online = asyncio.TaskGroup(), asyncio.Event()
    commitments = Commitments(client, pool, tasks)
    challenges = Challenges(client, commitments, policy)
    tournaments = Tournaments(client, commitments, policy, choice)
    await tournaments.look_up_codes()
    log("Warming up.")
    await pool.warm_up()
    try:
        async with tasks:
            tasks.create_task(commitments.follow_account(is_online))
            await is_online.wait()
            log(f"{client.credentials.account.name} is online.")
            tasks.create_task(pool.keep_growing())
            tasks.create_task(commitments.keep_seats())
            tasks.create_task(challenges.keep_answering())
            tasks.create_task(tournaments.keep_entering())
            if seek:
                tasks.create_task(keep_seeking(client, commitments, policy, seek))
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    finally:
        with suppress(TimeoutError):
            async with asyncio.timeout(_WITHDRAWING_SECONDS):
                await asyncio.gather(tournaments.withdraw(), challenges.withdraw())
        unfinished = len(commitments.playing)
        log("Stopped." + f" Unfinished matches, for the next run: {unfinished}." * bool(unfinished))
