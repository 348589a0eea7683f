"""Reading a process's metrics."""

import httpx
from prometheus_client.parser import text_string_to_metric_families


async def metric(port, name, **labels):
    """The sum of the samples that have those labels."""
    async with httpx.AsyncClient(trust_env=False, verify=False) as http:
        page = (await http.get(f"http://127.0.0.1:{port}/metrics", params={"name[]": name})).text
    return sum(
        sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
        if labels.items() <= sample.labels.items()
    )
