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
    while True:
        store = database.store
        if store and store.state in (State.NEW, State.REPLACING):
            with suppress(Refused):
                await _claim(database, live_play, store)
        elif database.is_foreign and store:
            _note_refusal(database, False)
        await asyncio.sleep(_REFUSED_SECONDS if database.is_foreign else _POLL_SECONDS)


async def _claim(database: Database, live_play: LivePlay, store: Store) -> None:
    held = await live_play.claim_redis(store.id, replace=store.state is State.REPLACING)
    _note_refusal(database, held != store.id)
    if held == store.id:
        await database.write_any_store(identity.mark_paired, store)
        await database.read_store()


def _note_refusal(database: Database, is_refused: bool) -> None:
    if is_refused and not database.is_foreign:
        log.critical(str(wrong_store()), cause="the database is new, and Redis has known another")
    database.is_foreign = is_refused
    metrics.WRONG_STORE.set(is_refused)
