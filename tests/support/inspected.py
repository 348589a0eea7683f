"""The `bura` command, which prints what its memory holds when it is sent SIGUSR1."""

import asyncio
import ctypes
import gc
import json
import runpy
import signal
import sys
from collections import Counter

from tests.support.processes import ROOT
from tests.support.waiting import eventually

_START = f"import sys; sys.path.append({str(ROOT)!r}); from {__name__} import main; main()"
PROGRAM = (sys.executable, "-c", _START)
HAS_MALLINFO = hasattr(ctypes.CDLL(None), "mallinfo2")


class _Mallinfo(ctypes.Structure):
    _fields_ = (
        ("before", ctypes.c_size_t * 7),
        ("bytes_in_use", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    )


async def census_of(process):
    """`old_garbage` is what only a full collection frees, and `alive` the rest, by type."""

    def censuses():
        lines = process.output.splitlines(keepends=True)
        return [line for line in lines if line.startswith('{"alive"') and line.endswith("\n")]

    count = len(censuses())
    process.popen.send_signal(signal.SIGUSR1)
    return json.loads((await eventually(lambda: censuses()[count:]))[0])


def _names(objects):
    return Counter(f"{type(each).__module__}.{type(each).__name__}" for each in objects)


def _print_census():
    gc.collect(1)
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    gc.set_debug(0)
    garbage = _names(gc.garbage)
    gc.garbage.clear()
    gc.collect()
    census = {"alive": _names(gc.get_objects()), "old_garbage": garbage}
    if HAS_MALLINFO:
        mallinfo = ctypes.CDLL(None).mallinfo2
        mallinfo.restype = _Mallinfo
        census["malloc_bytes"] = mallinfo().bytes_in_use
    print(json.dumps(census), flush=True)


def main():
    def between_callbacks(*_):
        asyncio.get_running_loop().call_soon_threadsafe(_print_census)

    signal.signal(signal.SIGUSR1, between_callbacks)
    runpy.run_module("bura_cli", run_name="__main__")
