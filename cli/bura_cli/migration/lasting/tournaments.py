"""Finished tournaments that no archive had."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from sqlalchemy import Connection

from bura.v1.tournament_pb2 import Tournament, TournamentEntry
from bura_cli.migration import old_keys
from bura_cli.migration.job import Job
from bura_cli.migration.lasting.rows import present
from bura_players.storage.schema.tournaments import tournaments
from bura_players.tournaments import finished


class Shelved(NamedTuple):
    tournament: Tournament
    standings: list[TournamentEntry]
    shelved_ms: int


async def read_tournaments(job: Job) -> AsyncIterator[list[Shelved]]:
    summaries = old_keys.shelf("summaries")
    async for page in job.redis.fields(summaries):
        for field, summary in page:
            key = old_keys.shelf(f"standings:{field.decode(errors='replace')}")
            shelved = await job.redis.ask("ZSCORE", old_keys.shelf("shelved"), field)
            shelved_ms = int(float(shelved) * 1000) if shelved else job.began_ms
            standings, found = await _standings(job, key), []
            with job.decoding(summaries, summary, field):
                found.append(Shelved(Tournament.FromString(summary), standings, shelved_ms))
            if not found:
                await job.set_aside_whole(key)
            yield found


async def _standings(job: Job, key: str) -> list[TournamentEntry]:
    by_place = {}
    async for page in job.redis.fields(key):
        for field, stored in page:
            if not field.startswith(b"@"):  # Those are an index.
                with job.decoding(key, stored, field):
                    by_place[int(field)] = TournamentEntry.FromString(stored)
    return [by_place[place] for place in sorted(by_place)]


async def write_tournaments(job: Job, batch: list[Shelved]) -> int:
    def write(connection: Connection) -> int:
        stored = present(connection, tournaments.c.id, (each.tournament.id for each in batch))
        new = [each for each in batch if each.tournament.id not in stored]
        for each in new:
            finished.store(connection, *each)
        return len(new)

    return await job.sql(write)
