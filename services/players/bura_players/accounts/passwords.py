"""Argon2id, off the event loop. Callers, by account or by address, take turns."""

import asyncio
import hashlib
import json
import secrets
import unicodedata
from collections.abc import Callable
from typing import TypeVar

import argon2

from bura_serving.refusals import Reason, Refused, service_full
from bura_serving.runtime.cpu import MeteredThreads
from bura_serving.runtime.fair_slots import FairSlots

T = TypeVar("T")

PASSWORD_LENGTHS = range(8, 257)
_THREADS, _MAX_WAITING = 2, 600


class Passwords:
    def __init__(self) -> None:
        self._hasher = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
        self._threads = MeteredThreads(_THREADS, "passwords")
        self._slots = FairSlots(_THREADS, _MAX_WAITING, lambda _: service_full())

    async def hash(self, password: str, caller: str) -> str:
        check_length(password)
        return await self._in_thread(caller, lambda: self._hasher.hash(_normalised(password)))

    async def matches(self, hashed: str, password: str, caller: str) -> bool:
        if not hashed or len(password) not in PASSWORD_LENGTHS:
            return False
        try:
            return await self._in_thread(
                caller, lambda: self._hasher.verify(hashed, _normalised(password))
            )
        except argon2.exceptions.VerificationError:
            return False

    async def _in_thread(self, caller: str, work: Callable[[], T]) -> T:
        async with self._slots.holding(caller):
            return await asyncio.wrap_future(self._threads.submit(work))


def check_length(password: str) -> None:
    if len(password) not in PASSWORD_LENGTHS:
        low, high = PASSWORD_LENGTHS[0], PASSWORD_LENGTHS[-1]
        raise Refused(Reason.INVALID_PASSWORD, f"A password has {low} to {high} characters.")


def change_digest(old: str, new: str) -> str:
    """Stands for both as one password, so that no hash of the old one alone is kept."""
    return hashlib.sha256(json.dumps([old, new]).encode()).hexdigest()


def random_password() -> str:
    return "-".join(secrets.token_hex(3) for _ in range(4))


def _normalised(password: str) -> str:
    """Keyboards differ in how they compose the same letters."""
    return unicodedata.normalize("NFKC", password)
