"""Waiting in the queue, for one match at a time."""

import asyncio
from typing import NamedTuple

from bura_cli.bot.commitments import Commitments
from bura_cli.bot.log import log
from bura_cli.bot.policy import Opponents, Policy, others_among
from bura_cli.failure import Failure
from bura_client import BuraError, Client, Table
from bura_client.house import House

_RETRY_SECONDS = 15
_LASTING_REFUSALS = ("INVALID_ARGUMENT", "PERMISSION_DENIED")


class Seek(NamedTuple):
    variant: str
    target: int
    house: House
    rated: bool
    partner_code: str


async def keep_seeking(
    client: Client, commitments: Commitments, policy: Policy, seek: Seek
) -> None:
    """It leaves the queue while every table is taken."""
    table_id = ""
    while True:
        while table_id in commitments.playing or len(commitments.taken()) >= policy.tables:
            await commitments.change()
        log(f"Seeking a {'rated' if seek.rated else 'casual'} {seek.variant} match.")
        try:
            table = await _search(client, commitments, policy, seek)
        except BuraError as error:
            if error.code.name in _LASTING_REFUSALS:
                raise Failure(f"Cannot seek that match. {error}") from None
            log(f"The search ended. {error}")
            await asyncio.sleep(_RETRY_SECONDS)
            continue
        if table:
            table_id = table.id
            commitments.sit_at(table_id, set(others_among(table.info.players, commitments.own_id)))
            await table.close()


async def _search(
    client: Client, commitments: Commitments, policy: Policy, seek: Seek
) -> Table | None:
    search = asyncio.create_task(
        client.find_match(
            seek.variant,
            target=seek.target,
            house=seek.house,
            rated=seek.rated,
            partner_code=seek.partner_code,
            avoid_bots=policy.opponents is Opponents.PEOPLE,
        )
    )
    try:
        while not search.done() and len(commitments.taken()) < policy.tables:
            await commitments.change()
        return search.result() if search.done() else None
    finally:
        search.cancel()
