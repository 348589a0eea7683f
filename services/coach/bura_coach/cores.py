"""How many cores this process may really use."""

import math
import os
from contextlib import suppress
from pathlib import Path


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """A container sees all of its machine's cores, but is throttled past its quota."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # With no quota, version 2 says "max" and version 1 -1.
            quota, period = map(
                int, " ".join((cgroup / name).read_text() for name in files).split()
            )
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores
