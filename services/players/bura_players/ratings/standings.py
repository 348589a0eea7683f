"""Standings in SQL, and keeping the leaderboards' counts in step with them."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Connection, Row, bindparam, select

from bura.v1 import standings_pb2 as api
from bura.v1.account_pb2 import ACCOUNT_KIND_BOT
from bura_players.accounts import rows as accounts
from bura_players.accounts.account import Account
from bura_players.accounts.rows import Profile
from bura_players.ratings.model import FULL_TARGET, Opponents, Standing, after_match
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.ratings import score_counts, standings

Board: TypeAlias = api.Board.ValueType
Key = tuple[str, int]
"""An account's id, and a variant."""

_OF_ACCOUNTS = select(standings).where(standings.c.account_id.in_(bindparam("ids", expanding=True)))


class Entry(NamedTuple):
    standing: Standing = Standing()
    score: int | None = None
    """None while it is on no leaderboard."""
    board: Board = api.BOARD_UNSPECIFIED

    @classmethod
    def of(cls, standing: Standing, account: Account | Profile | None) -> "Entry":
        """On the boards that the account's ban, its kind and the standing call for."""
        if not account or account.ban is not None or not standing.rated_played:
            return cls(standing)
        if standing.is_provisional:
            return cls(standing, standing.rank_score)
        board = api.BOARD_BOTS if account.kind == ACCOUNT_KIND_BOT else api.BOARD_PEOPLE
        return cls(standing, standing.rank_score, board)

    @classmethod
    def from_row(cls, row: Row[Any]) -> "Entry":
        opponents = Opponents(*json.loads(row.opponents))
        standing = Standing(row.played, row.won, row.rated_played, row.mu, row.sigma, opponents)
        return cls(standing, row.score, row.board)

    @property
    def boards(self) -> set[Board]:
        return set() if self.score is None else {api.BOARD_UNSPECIFIED, self.board}


def read(connection: Connection, account_ids: Iterable[str]) -> dict[Key, Entry]:
    found = connection.execute(_OF_ACCOUNTS, {"ids": list(account_ids)})
    return {(row.account_id, row.variant): Entry.from_row(row) for row in found}


def write(connection: Connection, before: Mapping[Key, Entry], after: Mapping[Key, Entry]) -> None:
    """`before` is what `read` gave for those accounts, in this transaction."""
    rows, moved = [], Counter[tuple[int, int, int | None]]()
    for (account_id, variant), entry in after.items():
        earlier = before.get((account_id, variant), Entry())
        moved.subtract((variant, board, earlier.score) for board in earlier.boards)
        moved.update((variant, board, entry.score) for board in entry.boards)
        rows.append(standing_row((account_id, variant), entry))
    upsert(connection, standings, rows)
    counts = [
        {"variant": variant, "board": board, "score": score, "accounts": change}
        for (variant, board, score), change in moved.items()
        if change
    ]
    upsert(connection, score_counts, counts, adding=True)


def standing_row(key: Key, entry: Entry) -> dict[str, Any]:
    opponents = json.dumps(entry.standing.opponents, separators=(",", ":"))
    return (
        entry.standing._asdict()
        | {"account_id": key[0], "variant": key[1], "opponents": opponents}
        | {"score": entry.score, "board": entry.board}
    )


def count(connection: Connection, matches: Sequence[api.FinishedMatch]) -> None:
    """Applies them in order, and gives the rated ones their rating changes. The standing of an
    account that is gone is read, and not written."""
    if not matches:
        return
    ids = {player.account_id for match in matches for player in match.table.players}
    profiles, before = accounts.profiles(connection, ids), read(connection, ids)
    after: dict[Key, Entry] = {}
    for match in matches:
        seated = [player.account_id for player in match.table.players]
        keys = [(account_id, match.table.rules.variant) for account_id in seated]
        old = [(after.get(key) or before.get(key, Entry())).standing for key in keys]
        target = match.table.rules.target or FULL_TARGET
        new = after_match(old, seated, match.result.winning_side, match.table.rated, target)
        if match.table.rated:
            match.rating_changes[:] = [b.rating - a.rating for a, b in zip(old, new, strict=True)]
        for key, standing in zip(keys, new, strict=True):
            if profile := profiles.get(key[0]):
                after[key] = Entry.of(standing, profile)
    write(connection, before, after)


def uncount(connection: Connection, match: api.FinishedMatch) -> None:
    """Undoes what a match that was counted did."""
    seated = [player.account_id for player in match.table.players]
    profiles, before = accounts.profiles(connection, seated), read(connection, seated)
    after: dict[Key, Entry] = {}
    for seat, account_id in enumerate(seated):
        if account_id in profiles and (key := (account_id, match.table.rules.variant)) in before:
            change = match.rating_changes[seat] if match.rating_changes else 0
            standing = before[key].standing.without_match(
                seat % 2 == match.result.winning_side, change
            )
            after[key] = Entry.of(standing, profiles[account_id])
    write(connection, before, after)


def relist(connection: Connection, account: Account) -> None:
    _list(connection, account.id, account)


def unlist(connection: Connection, account_id: str) -> None:
    _list(connection, account_id, None)


def delete(connection: Connection, account_id: str) -> None:
    unlist(connection, account_id)
    connection.execute(standings.delete().where(standings.c.account_id == account_id))


def _list(connection: Connection, account_id: str, account: Account | None) -> None:
    before = read(connection, [account_id])
    after = {key: Entry.of(entry.standing, account) for key, entry in before.items()}
    write(connection, before, {key: each for key, each in after.items() if each != before[key]})
