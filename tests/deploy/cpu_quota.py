"""A CPU limit without a cgroup: a process that has used its share is paused."""

import threading
import time
from contextlib import contextmanager, suppress

import psutil

_PERIOD_SECONDS = 0.03


@contextmanager
def limited_to(cores, process):
    is_over = threading.Event()

    def enforce():
        began, used_before = time.monotonic(), sum(process.cpu_times()[:2])
        with suppress(psutil.NoSuchProcess):
            while not is_over.wait(_PERIOD_SECONDS):
                used = sum(process.cpu_times()[:2]) - used_before
                if (debt := used / cores - (time.monotonic() - began)) > 0:
                    process.suspend()
                    is_over.wait(debt)
                    process.resume()

    enforcer = threading.Thread(target=enforce)
    enforcer.start()
    try:
        yield
    finally:
        is_over.set()
        enforcer.join()
