"""Taking data from under a deployment, as a failover, a restore or a wipe does."""

import secrets

from sqlalchemy import NullPool, create_engine, text

from bura_players.storage.database_url import with_driver


def run_sql(site, *statements, **values):
    """In one transaction. Returns the rows of the last, if it has any."""
    url = with_driver(site.players[0].settings["database_url"])
    with create_engine(url, poolclass=NullPool).begin() as connection:
        *_, last = [connection.execute(text(each), values) for each in statements]
        return last.all() if last.returns_rows else None


def rewrite_database(site, *statements, **values):
    """The feed tells of no change, and its followers start again."""
    run_sql(site, *statements, "UPDATE store SET epoch = :new", new=secrets.token_hex(4), **values)


async def wipe_redis(site):
    for node in await site.redis.primaries():
        await node.do("FLUSHALL")
