"""Gives Redis the store's id, so that neither is ever used with a stranger."""

import asyncio
from contextlib import suppress

import structlog

from bura_players.live_play import LivePlay
from bura_players.storage import identity
from bura_players.storage.database import Database
from bura_players.storage.identity import State, Store
from bura_serving import metrics
from bura_serving.refusals import Refused, wrong_store

log = structlog.get_logger()

_POLL_SECONDS, _REFUSED_SECONDS = 0.1, 1


async def keep_claiming_redis(database: Database, live_play: LivePlay) -> None:
    """A paired database is asked about too, since it may be another deployment's. It serves until
    the answer comes, so that signing in does not wait for the matchmaker."""
    accepted = None
    while True:
        store = database.store
        if store and store != accepted and store.state is not State.MIGRATING:
            with suppress(Refused):
                accepted = await _claim(database, live_play, store)
        await asyncio.sleep(_REFUSED_SECONDS if database.is_foreign else _POLL_SECONDS)


async def _claim(database: Database, live_play: LivePlay, store: Store) -> Store | None:
    """Returns the store as it is once paired, or None if Redis refuses it."""
    was_paired = store.state is State.PAIRED
    held = await live_play.claim_redis(store.id, store.state is State.REPLACING, was_paired)
    is_refused = held != store.id
    if is_refused and not database.is_foreign:
        log.critical(str(wrong_store()), cause="Redis has known another database")
    database.refused_store = store if is_refused else None
    metrics.WRONG_STORE.set(is_refused)
    if is_refused:
        return None
    if not was_paired:
        await database.write_any_store(identity.mark_paired, store)
        await database.read_store()
    return store._replace(state=State.PAIRED)
