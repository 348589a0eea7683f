"""What falls due by the clock: the end of a ban, and the start of an announcement."""

import asyncio
from contextlib import suppress

from bura_players.accounts.store import AccountStore
from bura_players.moderation import announcements, sanctions
from bura_serving.refusals import Refused

_POLL_SECONDS = 1


async def keep_time(store: AccountStore) -> None:
    database = store.database
    while True:
        with suppress(Refused):
            for account_id in await database.read(sanctions.due_bans):
                if await store.get(account_id):
                    await store.change_with(account_id, sanctions.end_due_ban, revoke=True)
                else:
                    await database.write(sanctions.forget_due_ban, account_id)
            if await database.read(announcements.has_untold):
                await database.write(announcements.tell_of_started)
        await asyncio.sleep(_POLL_SECONDS)
