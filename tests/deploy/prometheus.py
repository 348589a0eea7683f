"""Asking the Prometheus that is running."""

import json
import math

import httpx

from tests.deploy.tools import MONITORING


async def ask(path, **parameters):
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        response = await http.get(f"http://prometheus:9090/api/v1/{path}", params=parameters)
    assert response.is_success, response.text
    return response.json()["data"]


async def has_data(query):
    found = (await ask("query", query=query.replace("$__rate_interval", "5m")))["result"]
    return any(math.isfinite(float(series["value"][1])) for series in found)


async def ready_replicas():
    found = await ask("query", query='sum by (service) (bura_ready{job="bura"})')
    return {series["metric"]["service"]: int(series["value"][1]) for series in found["result"]}


def dashboard_queries():
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    return [target["expr"] for panel in panels for target in panel.get("targets", [])]
