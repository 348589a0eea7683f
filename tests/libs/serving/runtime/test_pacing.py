"""New calls get their share of a busy event loop."""

import asyncio

from bura_serving.runtime.pacing import Pacer


async def turns_taken(pacer, messages, cancelled=()):
    """By message, in the order let through: the turn of the loop in which that was."""
    loop, turn, taken = asyncio.get_running_loop(), 0, {}

    def count_turn():
        nonlocal turn, counting
        turn, counting = turn + 1, loop.call_soon(count_turn)

    async def message(number):
        await pacer.take_turn()
        taken[number] = turn

    counting = loop.call_soon(count_turn)
    tasks = [asyncio.create_task(message(number)) for number in range(messages)]
    await asyncio.sleep(0)
    for number in cancelled:
        tasks[number].cancel()
    await asyncio.wait(tasks)
    counting.cancel()
    return taken


async def test_with_no_calls_messages_share_one_turn():
    assert len(set((await turns_taken(Pacer(), 50)).values())) == 1


async def test_after_a_call_a_few_go_singly_and_then_the_rest_together_all_in_order():
    pacer = Pacer()
    pacer.note_call()
    taken = await turns_taken(pacer, 50)
    assert list(taken) == list(range(50))
    assert len({taken[number] for number in range(8)}) == 8
    assert len({taken[number] for number in range(7, 50)}) == 1
    assert len(set((await turns_taken(pacer, 50)).values())) == 1


async def test_a_flood_of_calls_paces_only_so_many_messages_after_it():
    pacer = Pacer()
    for _ in range(10_000):
        pacer.note_call()
    assert len(set((await turns_taken(pacer, 500)).values())) == 128


async def test_a_stream_that_ends_as_it_waits_holds_up_no_other():
    pacer = Pacer()
    pacer.note_call()
    assert list(await turns_taken(pacer, 5, cancelled=(0, 3))) == [1, 2, 4]
