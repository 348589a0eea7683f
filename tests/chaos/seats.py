"""A person who is held by one match is at no further table with people."""

from collections import defaultdict
from itertools import combinations

from bura.v1.account_pb2 import ACCOUNT_KIND_BOT


def seated_twice(setups, spans):
    """By the tables' own logs, whatever the matchmaker believed."""
    by_person = defaultdict(list)
    for setup in sorted(setups, key=lambda each: spans[each.table_id]):
        for account_id in _people_at(setup):
            by_person[account_id].append(setup)
    return [
        f"{account_id} was seated twice, at {first.table_id} and {later.table_id}"
        for account_id, own in by_person.items()
        for first, later in combinations(own, 2)
        if spans[first.table_id].overlaps(spans[later.table_id])
        and _holds(first)
        and (_holds(later) or len(_people_at(later)) > 1)
    ]


def _people_at(setup):
    return [p.account_id for p in setup.players if p.account_id and p.kind != ACCOUNT_KIND_BOT]


def _holds(setup):
    return setup.rated or setup.tournament or (setup.clock and len(_people_at(setup)) > 1)
