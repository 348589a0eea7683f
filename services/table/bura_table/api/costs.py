"""What waits for its caller's CPU budget at a table. Play at one's own seat never does.

The middleware charges everything, but lets the methods of `NEVER_THROTTLED` through, since only
this service knows whose seat is whose.
"""

from bura_serving.calls.budgets import streams_of
from bura_serving.calls.rpc import Call
from bura_table.live.subscriber import Item, Subscriber
from bura_table.live.tables import Tables


async def throttle_unless_seated(tables: Tables, table_id: str, call: Call) -> None:
    """A seat is held until the table's log is sealed. Nobody pins a table while they wait."""
    if call.bill.is_throttled:
        return
    with tables.using(table_id) as table:
        if table.cached is None:
            await table.sync()
        state = None if table.is_sealed else table.cached
    if state is None or state.setup.seat_of(call.caller.id) is None:
        await call.throttle()


def can_afford_replay(call: Call) -> bool:
    """A resume that may not wait, and whose caller is over budget, gets a cheap snapshot."""
    budgets, account = call.bill.budgets, call.caller.id
    if call.bill.is_throttled or budgets is None:
        return True
    return not budgets.is_over(account) and not budgets.is_over(streams_of(account))


async def next_to_send(subscriber: Subscriber, call: Call) -> Item | None:
    item = await subscriber.next()
    if subscriber.is_spare:
        await call.bill.wait()
    return item
