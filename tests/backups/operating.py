"""An operator's commands, against a deployment or against a players service in this process."""

import asyncio

from sqlalchemy import NullPool, create_engine, inspect

from bura_cli.hosting.backups.players import PlayersLocation
from bura_cli.hosting.backups.restoring import restore
from bura_cli.hosting.backups.saving import back_up
from bura_players.storage.database_url import with_driver
from tests.support.accounts import PASSWORD
from tests.support.deployment import SECRET
from tests.support.processes import bura
from tests.support.waiting import eventually


def settings_of(deployment):
    """All that the commands need: no Redis, and no database."""
    return {"players_address": deployment.players[0].address, "secret": SECRET}


async def admin(deployment, *words, **settings):
    return await asyncio.to_thread(bura, "admin", *words, **settings_of(deployment) | settings)


async def succeeds(deployment, *words, **settings):
    done = await admin(deployment, *words, **settings)
    assert done.returncode == 0, done.stderr
    return done


def leftovers(url):
    with create_engine(with_driver(url), poolclass=NullPool).connect() as connection:
        names = inspect(connection).get_table_names()
        lease = connection.exec_driver_sql("SELECT token FROM restore_lease").all()
    return [name for name in names if "staged" in name] + lease


async def until_cleared(url):
    await eventually(lambda: not leftovers(url))


class Host:
    def __init__(self, service, connect, operator, files):
        self.service, self.connect, self.operator, self._files = service, connect, operator, files
        self.location = PlayersLocation(service.address, SECRET)

    async def back_up(self):
        await back_up(self.location, file := next(self._files))
        return file

    async def restore(self, *files):
        for file in files:
            await restore(self.location, file, replace=True, operator="Tamar")

    async def guest(self):
        client = await self.connect()
        client.id = (await client.sign_in_as_guest()).id
        return client

    async def player(self, name, **options):
        client = await self.guest()
        await client.register(name, PASSWORD, **options)
        return client

    async def signed_in(self, name, password=PASSWORD):
        client = await self.connect()
        await client.sign_in(name, password)
        return client

    async def resume(self, refresh_token):
        return await (await self.connect()).sign_in_with_token(refresh_token)
