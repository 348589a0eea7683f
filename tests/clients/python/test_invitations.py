"""Waiting for a table, with the Python client's defaults."""

import asyncio

import pytest

from bura_client import BuraError
from tests.support.playing import update_where, view_where
from tests.support.waiting import eventually


async def test_a_host_who_waits_for_the_table_late_still_gets_it(deploy, guests):
    host, friend = await guests(await deploy(presence_seconds=1), 2)
    invitation = await host.invite()
    seen = await friend.get_invitation(invitation.code)

    async def is_the_host_absent():
        await seen.refresh()
        return seen.info.seats[0].absent

    await eventually(is_the_host_absent)
    await seen.join()
    assert not seen.info.HasField("seating")
    own, theirs = await asyncio.gather(invitation.table(), seen.table())
    assert (own.id, own.seat, theirs.seat) == (theirs.id, 0, 1)


@pytest.mark.parametrize("needs_presence", [None, False])
async def test_the_wait_ends_when_the_host_frees_the_seat(services, guests, needs_presence):
    host, friend = await guests(services, 2)
    invitation = await host.invite("two-vs-two", needs_presence=needs_presence)
    joined = await friend.join_invitation(invitation.code, needs_presence=needs_presence)
    await invitation.free_seat(friend.credentials.account.id)
    with pytest.raises(BuraError, match="no longer has you seated"):
        await joined.table()


@pytest.mark.redis_layout
async def test_a_declined_rematch_is_offered_again_and_keeps_claims_and_mutes(services, guests):
    host, friend = await guests(services, 2)
    invitation = await host.invite()
    joined = await friend.join_invitation(invitation.code)
    last, theirs = await asyncio.gather(invitation.table(), joined.table())
    await view_where(last, lambda view: view.hand_number)
    await last.mute(theirs.seat)
    await last.resign()

    offer = await host.rematch(last.id)
    answer = await friend.rematch(last.id, accept=False)
    await answer.decline("later")
    with pytest.raises(BuraError, match="was declined"):
        await offer.table()

    await offer.join()
    await answer.join()
    own, theirs = await asyncio.gather(offer.table(), answer.table())
    assert invitation.info.options.allow_claims
    assert offer.info.options.allow_claims
    shown = await update_where(own, lambda update: update.HasField("presence"))
    assert shown.presence.seats[theirs.seat].muted
