"""An account's many invitations and streams do not multiply what one change costs."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bura_matchmaker.keys import REVIEWS_KEY, invitation_key
from tests.support.playing import seat_together
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended

INVITATIONS = STREAMS = 50


@asynccontextmanager
async def scripts_on(node, codes):
    """Gives a list, which ends up with each script that was sent any of those invitations."""

    async def are_reviewed():
        """The next review of an open one is an hour away, and a lease lasts for seconds."""
        now, _ = await node.do("TIME")
        return all(
            float(at) > int(now) + 60 for at in await node.do("ZMSCORE", REVIEWS_KEY, *codes)
        )

    await eventually(are_reviewed)
    keys, found = set(map(invitation_key, codes)), []
    async with node.client() as client, client.monitor() as monitor:
        yield found
        await eventually(are_reviewed)
        await node.do("ECHO", "counted")
        while (command := (await monitor.next_command())["command"]) != "ECHO counted":
            if command.startswith("EVAL") and keys.intersection(command.split()):
                found.append(command)


async def test_a_change_costs_no_script_for_each_invitation_or_stream(site, guests, watch, clock):
    player, other, pest = await guests(site, 3)
    streams = await asyncio.gather(*(watch(player.watch_account()) for _ in range(STREAMS)))
    codes = [(await player.invite()).code for _ in range(INVITATIONS)]

    async def all_show(condition):
        for stream in streams:
            await stream.until(condition)

    await all_show(lambda state: len(state.invitations) == INVITATIONS)
    async with scripts_on(site.redis.nodes[0], codes) as scripts:
        await player.follow(id_of(other))
        await player.block(id_of(pest))
        await seat_together([player, other], clock=clock)
        await all_show(lambda state: all(each.seats[0].playing for each in state.invitations))
    assert 0 < len(scripts) < INVITATIONS
