"""The CPU that the services use, by their own count."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import httpx
from prometheus_client.parser import text_string_to_metric_families
from redis.asyncio import Redis
from redis.exceptions import RedisError

REDIS_SCHEMES = ("redis", "rediss", "unix")
_TIMEOUT_SECONDS = 5
_COUNTER = "process_cpu_seconds_total"


class Meter(NamedTuple):
    """One process of a service."""

    service: str
    url: str
    """Its Prometheus metrics, or a Redis."""


class Reading(NamedTuple):
    at: float
    cpu_seconds: float


Readings = dict[Meter, Reading | None]
"""None for a process that did not answer, or does not count its CPU."""


async def read_meters(meters: Sequence[Meter]) -> Readings:
    if not meters:
        return {}
    async with httpx.AsyncClient(timeout=_TIMEOUT_SECONDS, trust_env=False) as http:
        readings = await asyncio.gather(*(_read(meter.url, http) for meter in meters))
    return dict(zip(meters, readings, strict=True))


def cores_between(first: Readings, last: Readings) -> dict[str, float | None]:
    """By service. None if any of its processes was not read both times, or its count fell."""
    cores: dict[str, float | None] = defaultdict(float)
    for meter, before in first.items():
        after, others = last[meter], cores[meter.service]
        if before and after and after.cpu_seconds >= before.cpu_seconds and others is not None:
            used = after.cpu_seconds - before.cpu_seconds
            cores[meter.service] = others + used / (after.at - before.at)
        else:
            cores[meter.service] = None
    return dict(cores)


async def _read(url: str, http: httpx.AsyncClient) -> Reading | None:
    is_redis = url.partition(":")[0] in REDIS_SCHEMES
    try:
        seconds = await (_redis_seconds(url) if is_redis else _service_seconds(url, http))
    except (httpx.HTTPError, httpx.InvalidURL, RedisError, LookupError, ValueError):
        return None
    return Reading(time.monotonic(), seconds)


async def _service_seconds(url: str, http: httpx.AsyncClient) -> float:
    page = (await http.get(url)).raise_for_status().text
    families = text_string_to_metric_families(page)
    return {each.name: each.value for family in families for each in family.samples}[_COUNTER]


async def _redis_seconds(url: str) -> float:
    """With its children, which rewrite the append-only file."""
    async with Redis.from_url(
        url, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS
    ) as redis:
        used = await redis.info("cpu")
    parts = ("sys", "user", "sys_children", "user_children")
    return float(sum(used[f"used_cpu_{part}"] for part in parts))
