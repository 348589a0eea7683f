"""The size of the budgets that calls are charged to."""

import time
import timeit
from functools import cache

from bura_serving.calls.limits import BURST_SECONDS
from bura_serving.runtime.budgets import MOST_WAITING, Budgets
from bura_serving.settings import ListenSettings

ORDINARY_CALL_SECONDS = 0.001
"""The most CPU that an ordinary call takes, on the machine of `_REFERENCE_SECONDS`."""

_REFERENCE_SECONDS = 0.00015


def budgets_for_calls(settings: ListenSettings, bursts: int = 1) -> Budgets:
    """By default, room for `calls_per_second` ordinary calls on this machine."""
    ordinary = settings.calls_per_second * ORDINARY_CALL_SECONDS * _slowness()
    share = settings.cpu_per_account or ordinary
    return Budgets(share, BURST_SECONDS * bursts, most_waiting=MOST_WAITING * bursts)


def streams_of(account: str) -> str:
    """Who pays for a stream after its first message. Others cause those messages, so they have a
    budget apart, and cannot hold up the account's calls."""
    return f"streams of {account}"


@cache
def _slowness() -> float:
    """How many times as long as the reference this machine takes to run Python, and at least 1."""
    timer = timeit.Timer(lambda: {str(n): n for n in range(2000)}, timer=time.thread_time)
    return max(1, min(timer.repeat(repeat=10, number=1)) / _REFERENCE_SECONDS)
