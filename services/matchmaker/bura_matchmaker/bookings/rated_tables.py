"""The feed from which coaches learn who sits at a rated or tournament table."""

from bura.internal.v1 import access_pb2 as api
from bura_matchmaker.bookings.lua import BOOKINGS_LUA
from bura_matchmaker.bookings.store import readable_bookings
from bura_matchmaker.keys import SCRIPT_KEYS
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

PAGE_SIZE = 200

_PAGE = Script(__file__, *BOOKINGS_LUA, "rated_tables", when_full=True)


async def rated_tables(redis: Redis, cursor: api.RatedTablesCursor) -> api.ListRatedTablesResponse:
    change_id, seat, restarted, more, tables = await redis.run(
        _PAGE, SCRIPT_KEYS, cursor.change_id, cursor.seat, PAGE_SIZE
    )
    page = api.ListRatedTablesResponse(
        cursor=api.RatedTablesCursor(change_id=change_id, seat=seat),
        restarted=bool(restarted),
        more=bool(more),
    )
    for table_id, stored in tables:
        if not stored:
            page.tables.add(table_id=table_id)
        elif (found := readable_bookings([stored])) and found[0].terms.forbids_help:
            page.tables.add(table_id=table_id, account_ids=found[0].people)
    return page
