"""What the terminal says of a claim to each of four players, before it and after."""

import asyncio

import pytest

from bura_terminal.app import TableApp
from bura_terminal.claims import claim_warning, loss_by_claim
from bura_terminal.narration import Narrator
from tests.support.playing import view_where
from tests.support.screens import shows
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


async def test_a_silent_player_and_their_partner_are_warned_and_told_why_they_lost(deploy, guests):
    clients = await guests(await deploy(warn_after=0.5, claim_after=0.5), 4)
    invitations = [await clients[0].invite("two-vs-two")]
    for seat in (1, 2, 3):
        invitations.append(await clients[seat].join_invitation(invitations[0].code, seat=seat))
    tables = await asyncio.gather(*(each.table() for each in invitations))
    for table in tables:
        (late,) = (await view_where(table, lambda view: view.hand_number)).seats_to_act
    rival, partner = (late + 1) % 4, (late + 2) % 4

    async def warns(seat, words):
        await eventually(lambda: claim_warning(tables[seat], Narrator(tables[0].info)) == words)

    threat = "The other side can claim the match now."
    await warns(late, "Make your move: the other side can claim the match now.")
    await warns(partner, f"Player {late} is not moving. {threat}")
    await tables[late].close()
    await warns(partner, f"Player {late} has left. {threat}")
    async with (app := TableApp(clients[rival], tables[rival])).run_test(size=(140, 30)) as pilot:
        await shows(app, f"Player {late} has left. You can claim the match now, with w.")
        await pilot.press("w")
        await shows(app, f"Player {late} left.")

    told = [loss_by_claim(await each.join(tables[0].id)) for each in clients]
    assert [bool(each) for each in told] == [seat % 2 == late % 2 for seat in range(4)]
    assert told[late].startswith(f"You lost your last match. Player {late} left.")
    assert told[late].endswith("win the match by a claim.")
