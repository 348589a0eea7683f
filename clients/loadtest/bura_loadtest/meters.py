"""The CPU and the memory that the services use, by their own count."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import pairwise
from typing import NamedTuple

import httpx
from prometheus_client.parser import text_string_to_metric_families
from redis.asyncio import Redis
from redis.exceptions import RedisError

REDIS_SCHEMES = ("redis", "rediss", "unix")
_TIMEOUT_SECONDS = 5
_READING_SECONDS = 5
_CPU, _MEMORY = "process_cpu_seconds_total", "process_resident_memory_bytes"
_STARTED, _WORKERS = "process_start_time_seconds", "bura_coach_workers"


class Meter(NamedTuple):
    """One process of a service."""

    service: str
    url: str
    """Its Prometheus metrics, or a Redis."""


class Reading(NamedTuple):
    at: float
    cpu_seconds: float
    memory_bytes: float
    process: str
    """It changes when the process is started anew."""
    usable_cores: float = 1


Readings = dict[Meter, Reading | None]
"""None for a process that did not answer, or does not count its CPU."""


class Use(NamedTuple):
    """What all of a service's processes used."""

    cores: float
    memory_bytes: float
    """At its peak."""
    processes: int
    busiest: float
    """The share that the busiest one used, of the cores that it can use."""
    is_partial: bool
    """Whether one was not there to be read throughout. It counts for the time that it was."""


Usage = dict[str, Use | None]
"""By service. None if none of its processes was read twice."""


@asynccontextmanager
async def metering(meters: Sequence[Meter]) -> AsyncIterator[Usage]:
    """What it gives is filled in at its end. A service that is slow to answer holds nothing up."""
    usage: Usage = {}
    async with httpx.AsyncClient(timeout=_TIMEOUT_SECONDS, trust_env=False) as http:
        rounds = [asyncio.create_task(_read_all(meters, http))]

        async def keep_reading() -> None:
            while True:
                await asyncio.sleep(_READING_SECONDS)
                rounds.append(asyncio.create_task(_read_all(meters, http)))

        began, reading = time.monotonic(), asyncio.create_task(keep_reading())
        try:
            yield usage
        finally:
            reading.cancel()
            seconds = time.monotonic() - began
            usage |= usage_in(await asyncio.gather(*rounds, _read_all(meters, http)), seconds)


def usage_in(rounds: Sequence[Readings], seconds: float) -> Usage:
    by_service = defaultdict(list)
    for meter in rounds[0]:
        by_service[meter.service].append([readings[meter] for readings in rounds])
    return {service: _use_of(processes, seconds) for service, processes in by_service.items()}


def _use_of(processes: list[list[Reading | None]], seconds: float) -> Use | None:
    cores, shares, is_partial = 0.0, [], False
    for readings in processes:
        read = sorted(filter(None, readings))
        spans = [(one, next_) for one, next_ in pairwise(read) if one.process == next_.process]
        is_whole = bool(readings[0] and readings[-1]) and len(spans) == len(read) - 1
        is_partial |= not is_whole
        if covered := sum(after.at - before.at for before, after in spans):
            used = sum(after.cpu_seconds - before.cpu_seconds for before, after in spans)
            cores += used / (covered if is_whole else seconds)
            shares.append(used / covered / read[-1].usable_cores)
    if not shares:
        return None
    memory = max(
        sum(each.memory_bytes for each in at if each) for at in zip(*processes, strict=True)
    )
    return Use(cores, memory, len(shares), max(shares), is_partial)


async def _read_all(meters: Sequence[Meter], http: httpx.AsyncClient) -> Readings:
    readings = await asyncio.gather(*(_read(meter.url, http) for meter in meters))
    return dict(zip(meters, readings, strict=True))


async def _read(url: str, http: httpx.AsyncClient) -> Reading | None:
    is_redis = url.partition(":")[0] in REDIS_SCHEMES
    try:
        return await (_read_redis(url) if is_redis else _read_service(url, http))
    except (httpx.HTTPError, httpx.InvalidURL, RedisError, LookupError, ValueError):
        return None


async def _read_service(url: str, http: httpx.AsyncClient) -> Reading:
    only = httpx.URL(url).copy_merge_params({"name[]": [_CPU, _MEMORY, _STARTED, _WORKERS]})
    families = text_string_to_metric_families((await http.get(only)).raise_for_status().text)
    found = {each.name: each.value for family in families for each in family.samples}
    usable = found.get(_WORKERS) or 1
    return Reading(time.monotonic(), found[_CPU], found[_MEMORY], str(found[_STARTED]), usable)


async def _read_redis(url: str) -> Reading:
    """With its children, which rewrite the append-only file."""
    async with Redis.from_url(
        url, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS
    ) as redis:
        info = await redis.info()
    parts = ("sys", "user", "sys_children", "user_children")
    cpu_seconds = sum(info[f"used_cpu_{part}"] for part in parts)
    return Reading(time.monotonic(), cpu_seconds, info["used_memory_rss"], str(info["run_id"]))
