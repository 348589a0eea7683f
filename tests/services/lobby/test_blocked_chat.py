"""A block holds wherever two players can chat, for as long as it stands, and no longer."""

import asyncio

import pytest

from bura.v1.table_pb2 import Subscription, WatchTableRequest
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client import BuraError
from tests.support.playing import bearer, resigned_match, seat_together, update_where
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended


async def next_message(table):
    return (await update_where(table, lambda update: update.HasField("chat"))).chat.text


async def hears(own, theirs):
    """Messages come in order, so the listener's own shows that the other's will not."""
    await theirs.say("theirs")
    await own.say("own")
    first = await next_message(own)
    assert first == "own" or await next_message(own) == "own"
    return first == "theirs"


async def shown(own, theirs, muted, blocked):
    def is_shown():
        seats = own.presence.seats
        return seats and (seats[theirs.seat].muted, seats[theirs.seat].blocked) == (muted, blocked)

    await eventually(is_shown)


@pytest.mark.redis_layout
async def test_a_block_comes_and_goes_in_mid_match_and_a_mute_stays(services, guests):
    blocker, pest = clients = await guests(services, 2)
    own, theirs = await seat_together(clients)
    await blocker.block(id_of(pest))
    await shown(own, theirs, muted=True, blocked=True)
    await own.mute(theirs.seat, False)
    assert not await hears(own, theirs)
    assert not any(seat.muted or seat.blocked for seat in theirs.presence.seats)
    await blocker.remove_contact(id_of(pest))
    assert await hears(own, theirs)

    await own.mute(theirs.seat)
    await blocker.block(id_of(pest))
    await shown(own, theirs, muted=True, blocked=True)
    await blocker.remove_contact(id_of(pest))
    await shown(own, theirs, muted=True, blocked=False)
    assert not await hears(own, theirs)


async def test_a_block_holds_after_the_match_also_for_what_was_said_before(services, guests, stub):
    blocker, pest = clients = await guests(services, 2)
    own = await resigned_match(clients)
    theirs = await pest.join(own.id)
    await theirs.say("before")
    await blocker.block(id_of(pest))
    subscription = Subscription(table_id=own.id, stay_for_chat=True)
    stream = stub(TableServiceStub, services.tables[0]).WatchTable(
        WatchTableRequest(subscription=subscription), metadata=bearer(blocker)
    )
    heard = (each.update.chat.text async for each in stream if each.update.HasField("chat"))
    await theirs.say("after")
    await own.say("own")
    assert await anext(heard) == "own"
    await blocker.remove_contact(id_of(pest))
    await theirs.say("sorry")
    assert await anext(heard) == "sorry"
    stream.cancel()


async def test_a_block_that_a_table_opened_with_is_no_mute_in_a_rematch(services, guests):
    blocker, pest = clients = await guests(services, 2)
    await blocker.block(id_of(pest))
    last = await resigned_match(clients, rated=True)
    await blocker.remove_contact(id_of(pest))
    offers = [await each.rematch(last.id) for each in clients]
    assert await hears(*await asyncio.gather(*(offer.table() for offer in offers)))


async def test_new_blocks_are_limited_and_lifting_one_is_not(services, guests):
    blocker, kept, pest = await guests(services, 3)
    await blocker.block(id_of(kept))
    made = 1
    with pytest.raises(BuraError) as caught:  # One more comes every 30 seconds.
        while made < 130:
            await blocker.block(id_of(pest))
            await blocker.remove_contact(id_of(pest))
            made += 1
    assert (caught.value.reason, made >= 120) == ("TOO_MANY_ATTEMPTS", True)
    await blocker.block(id_of(kept))
    await blocker.remove_contact(id_of(kept))
