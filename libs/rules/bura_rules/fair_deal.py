"""Deals that anyone can check after the match. docs/building/records.md gives the derivation."""

import hashlib
import hmac
import struct
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from bura_rules.deal import Deal
from bura_rules.variants import Variant

SECRET_BYTES = 32
MAX_CLIENT_SEED_BYTES = 64


class Seeds(NamedTuple):
    secret: bytes
    client_seeds: tuple[bytes, ...]
    """By seat, and empty for a seat that offered none."""

    @property
    def secret_hash(self) -> bytes:
        return hashlib.sha256(self.secret).digest()

    def deal(self, variant: Variant, hand_number: int, leader: int | None) -> Deal:
        """The deal of hand `hand_number`, counting from 1. With no `leader`, it draws one."""
        words = self._words(hand_number)
        deck = sorted(variant.deck)
        for last in range(len(deck) - 1, 0, -1):
            chosen = _below(last + 1, words)
            deck[last], deck[chosen] = deck[chosen], deck[last]
        if leader is None:
            leader = _below(variant.seats, words)  # Ruling: the first leader is random.
        return Deal.from_deck(variant, leader, deck)

    def _words(self, hand_number: int) -> Iterator[int]:
        seeds = ",".join(seed.hex() for seed in self.client_seeds)
        for block in count():
            message = f"bura-deal-1:{seeds}:{hand_number}:{block}".encode()
            yield from struct.unpack(">8I", hmac.digest(self.secret, message, "sha256"))


def _below(limit: int, words: Iterator[int]) -> int:
    # Words past the last whole multiple of the limit would favour small numbers.
    ceiling = 2**32 - 2**32 % limit
    while (word := next(words)) >= ceiling:
        pass
    return word % limit
