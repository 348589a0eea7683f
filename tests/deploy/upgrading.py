"""A player from before an upgrade."""

from bura_rules.replay import replay
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import play_out, view_where
from tests.support.waiting import eventually


class Veteran:
    async def play(self, edge):
        """Takes a name, finishes one match, and leaves another in play."""
        async with edge.connect() as client:
            self._account = await client.register(unique_name(), PASSWORD)
            self._token = client.credentials.refresh_token
            await play_out(table := await client.play_computer(target=7, level="easy"))
            self._record = await client.get_record(table.id)
            live = await client.play_computer(target=7, level="easy")
            self._live = live.id, (await view_where(live, lambda view: view.legal_moves)).position
        return self

    async def finds_everything(self, edge):
        async with edge.connect() as client:
            assert await client.sign_in_with_token(self._token) == self._account
            assert await client.renew_recovery_code(PASSWORD)
            finished = self._record["table_id"]

            async def is_listed():
                return [each.table.id async for each in client.history()] == [finished]

            await eventually(is_listed)
            assert await client.get_record(finished) == self._record
            assert (await client.join(self._live[0])).view.position == self._live[1]

    async def finishes_the_live_match(self, edge):
        async with edge.connect() as client:
            await client.sign_in_with_token(self._token)
            await play_out(table := await client.join(self._live[0]))
            assert replay(await client.get_record(table.id))

            async def is_listed():
                return table.id in [each.table.id async for each in client.history()]

            await eventually(is_listed)
