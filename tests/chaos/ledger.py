"""All that the database says of results, against a recount from the tables' own logs."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

from sqlalchemy import create_engine, select

from bura.v1.standings_pb2 import BOARD_PEOPLE, BOARD_UNSPECIFIED, FinishedMatch
from bura_players.ratings.model import FULL_TARGET, Standing, after_match
from bura_players.ratings.standings import Entry
from bura_players.storage.database_url import with_driver
from bura_players.storage.schema.matches import history, matches
from bura_players.storage.schema.ratings import score_counts, standings


class Ledger(NamedTuple):
    matches: list
    """In the order of their commits, which is the order in which they must have been rated."""
    standings: dict
    """An `Entry` by account and variant."""
    histories: list
    """Each is an account, an opponent or nobody, and a table."""
    score_counts: dict
    """By variant, board and score."""


def read_ledger(url):
    engine = create_engine(with_driver(url))
    entries = select(history.c.account_id, history.c.opponent_id, matches.c.table_id).outerjoin(
        matches, matches.c.position == history.c.position
    )
    with engine.connect() as connection:
        rows = connection.execute
        ledger = Ledger(
            [
                FinishedMatch.FromString(row.summary)
                for row in rows(select(matches).order_by(matches.c.position))
            ],
            {(row.account_id, row.variant): Entry.from_row(row) for row in rows(select(standings))},
            [tuple(row) for row in rows(entries)],
            {tuple(key): count for *key, count in rows(select(score_counts)) if count},
        )
    engine.dispose()
    return ledger


def differences(ledger, played, deleted_ids):
    """`played` has each table's FinishedMatch, made from its log. A deleted account has played no
    rated match, so its standing bore on no other."""
    in_order = [(each, played[each.table.id]) for each in ledger.matches if each.table.id in played]
    recounted = defaultdict(Standing)
    for stored, match in in_order:
        if list(stored.rating_changes) != (changes := _count(match, recounted)):
            yield f"{match.table.id} changed ratings by {stored.rating_changes}, not {changes}"
    for key in ledger.standings.keys() | recounted.keys():
        stored, right = ledger.standings.get(key, Entry()), _listed(recounted[key])
        if key[0] in deleted_ids:
            if stored.boards:
                yield f"{key} was deleted, and is on a leaderboard"
        elif json.dumps(stored) != json.dumps(right):
            yield f"{key} stands at {stored}, and a recount gives {right}"
    yield from _differences(
        "histories",
        Counter(each for each in ledger.histories if each[0] not in deleted_ids),
        Counter(e for _, match in in_order for e in _entries(match) if e[0] not in deleted_ids),
    )
    listed = Counter(
        (variant, board, entry.score)
        for (_, variant), entry in ledger.standings.items()
        for board in entry.boards
    )
    yield from _differences("leaderboards' counts", Counter(ledger.score_counts), listed)


def rank_in(ledger, account_id, variant):
    """By counting the standings above it."""
    if (own := ledger.standings.get((account_id, variant), Entry()).score) is None:
        return 0
    scores = [entry.score for key, entry in ledger.standings.items() if key[1] == variant]
    return 1 + sum(score is not None and score > own for score in scores)


def _count(match, recounted):
    """Returns its rating changes."""
    if not match.result.HasField("winning_side"):
        return []
    seated = [player.account_id for player in match.table.players]
    keys = [(account_id, match.table.rules.variant) for account_id in seated]
    before = [recounted.get(key, Standing()) for key in keys]
    winning_side, target = match.result.winning_side, match.table.rules.target or FULL_TARGET
    after = after_match(before, seated, winning_side, match.table.rated, target)
    recounted.update((key, each) for key, each in zip(keys, after, strict=True) if key[0])
    changes = [new.rating - old.rating for old, new in zip(before, after, strict=True)]
    return changes if match.table.rated else []


def _listed(standing):
    """Nobody here is a bot or is banned."""
    if not standing.rated_played:
        return Entry(standing)
    board = BOARD_UNSPECIFIED if standing.is_provisional else BOARD_PEOPLE
    return Entry(standing, standing.rank_score, board)


def _entries(match):
    seated = [player.account_id for player in match.table.players]
    return {
        (account_id, opponent_id, match.table.id)
        for seat, account_id in enumerate(seated)
        for opponent_id in ("", *seated[1 - seat % 2 :: 2])
        if account_id
    }


def _differences(where, stored, right):
    for key in stored.keys() | right.keys():
        if stored[key] != right[key]:
            yield f"the {where} have {stored[key]} of {key}, not {right[key]}"
