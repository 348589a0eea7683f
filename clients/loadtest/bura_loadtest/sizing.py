"""From what a run used to the pods, cores and memory for a number of players."""

import math
from typing import Any

from bura_loadtest.meters import Usage, Use
from bura_loadtest.results import Results

_POD_CORES = {"coach": 1.0, "redis": 1.0}
_USUAL_POD_CORES = 0.5
"""As the Kubernetes manifests request."""
_BUSY_SHARE = 0.6
"""Of those cores, as their autoscalers aim for."""
_SPLIT_TABLES = 1.6
"""What a move costs with its table's seats on two replicas, against one."""
_MEMORY_HEADROOM, _MEMORY_STEP_MB = 1.5, 32
_FAR_BEYOND = 100


def size_for(players: int, results: Results, idle: Usage, failures: list[str]) -> dict[str, Any]:
    """What each service used beyond its idle share is taken to grow with the players."""
    scale = players / results.players
    services = {
        name: _size_of(name, use, resting, scale)
        for name, use in results.usage.items()
        if use and (resting := idle.get(name))
    }
    keys = ("pods", "cores", "busy_cores", "memory_mb")
    unread = ", ".join(name for name in results.usage if name not in services)
    warnings = {
        f"The plan leaves out what could not be read: {unread}.": unread,
        "The run crossed a threshold, so it did less than its players asked, and the plan is "
        "too small.": failures,
        f"The plan is for over {_FAR_BEYOND} times the players that were measured, and will err "
        "on the large side.": scale > _FAR_BEYOND,
    }
    return {
        "players": players,
        "measured_players": round(results.players),
        "services": services,
        "all": {key: round(sum(each[key] for each in services.values()), 2) for key in keys},
        "warnings": [warning for warning, applies in warnings.items() if applies],
    }


def _size_of(service: str, use: Use, idle: Use, scale: float) -> dict[str, float]:
    pod_cores = _POD_CORES.get(service, _USUAL_POD_CORES)
    idle_cores, idle_bytes = idle.cores / idle.processes, idle.memory_bytes / idle.processes
    work = max(0.0, use.cores - idle_cores * use.processes) * scale
    held = max(0.0, use.memory_bytes - idle_bytes * use.processes) * scale
    if service == "table" and use.processes == 1:
        work *= _SPLIT_TABLES
    fewest = 1 if service == "redis" else 2  # So that one may fail. Redis has replicas for that.
    pods = max(fewest, math.ceil(work / (pod_cores * _BUSY_SHARE)))
    pod_mb = (idle_bytes + held / pods) * _MEMORY_HEADROOM / 2**20
    return {
        "pods": pods,
        "cores": pods * pod_cores,
        "busy_cores": round(work + pods * idle_cores, 2),
        "memory_mb": pods * math.ceil(pod_mb / _MEMORY_STEP_MB) * _MEMORY_STEP_MB,
    }
