"""Reading a service's Prometheus metrics."""

import asyncio
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from bura_cli.hosting.separate_stack import ServiceProcess


async def read_samples(service: ServiceProcess, name: str) -> list[Sample]:
    text = await asyncio.to_thread(_fetch, f"http://127.0.0.1:{service.metrics_port}/metrics")
    families = text_string_to_metric_families(text)
    return [sample for family in families for sample in family.samples if sample.name == name]


async def read_metric(service: ServiceProcess, name: str) -> float:
    """Summed over its labels."""
    return sum(sample.value for sample in await read_samples(service, name))


def _fetch(url: str) -> str:
    with build_opener(ProxyHandler({})).open(url, timeout=30) as response:
        return str(response.read().decode())
