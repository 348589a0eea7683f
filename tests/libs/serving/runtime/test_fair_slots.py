import asyncio

from bura_serving.refusals import service_full
from bura_serving.runtime.fair_slots import FairSlots


async def test_one_callers_flood_neither_shuts_out_another_nor_keeps_it_waiting():
    slots, served = FairSlots(1, most_waiting=5, shed=lambda _: service_full()), []

    async def work(caller):
        async with slots.holding(caller):
            await asyncio.sleep(0)
            served.append(caller)

    ended = await asyncio.gather(*map(work, "aaaaaaaaab"), return_exceptions=True)
    assert "".join(served) == "aabaaa"
    assert [error.reason.name for error in ended if error] == ["SERVICE_FULL"] * 4
    assert (slots.idle, slots.waiting) == (1, 0)
