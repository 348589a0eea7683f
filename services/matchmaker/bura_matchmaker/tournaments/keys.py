"""The keys of unfinished tournaments, in the order in which entries.lua names them."""

from bura_matchmaker.pairing.keys import PREFIX, SCRIPT_KEYS

TOURNAMENT_KEYS = tuple(
    f"{PREFIX}tournament-{name}"
    for name in ("plans", "lists", "entries", "roster", "ranks", "waiting", "tables", "due")
)
"""They must agree with the bookings, so a backup reads both atomically."""
DUE_KEY = TOURNAMENT_KEYS[-1]
ALL_KEYS = (*SCRIPT_KEYS, *TOURNAMENT_KEYS)
