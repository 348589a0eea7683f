"""Taking an account's name out of all that is kept, a few matches at a time."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from bura.v1.standings_pb2 import FinishedMatch
from bura_archive.domain.matches import HistoryKey, erase_names
from bura_archive.storage import audit, history
from bura_archive.storage.schema import (
    erased_accounts,
    match_details,
    matches,
    progress,
    puzzle_entries,
    puzzle_ratings,
)

_BATCH_SIZE = 50


class Progress(NamedTuple):
    is_done: bool
    changed: int


def erase_some(connection: Connection, account_id: str) -> Progress:
    """From the first call on, whatever arrives about the account is stored without its name."""
    own = erased_accounts.c.account_id == account_id
    begun = connection.execute(select(erased_accounts.c.resume_from).where(own)).first()
    if not begun:
        connection.execute(erased_accounts.insert().values(account_id=account_id))
        audit.erase_details(connection, account_id)
        for table in (progress, puzzle_entries, puzzle_ratings):
            connection.execute(table.delete().where(table.c.account_id == account_id))
    elif begun.resume_from is None:
        return Progress(True, 0)
    cursor, changed = begun.resume_from if begun else b"", 0
    wanted = history.Filter(account_id)
    rows = history.page(connection, wanted, cursor, _BATCH_SIZE, with_details=True)
    for row in rows:
        match = FinishedMatch.FromString(row.summary)
        cursor = HistoryKey.of(match).cursor
        if details := erase_names(match, row.details, {account_id}):
            changed += 1
            for table, values in (
                (matches, {"summary": match.SerializeToString()}),
                (match_details, {"details": details}),
            ):
                connection.execute(table.update().where(table.c.position == row.position), values)
    is_done = len(rows) < _BATCH_SIZE
    connection.execute(
        erased_accounts.update().where(own), {"resume_from": None if is_done else cursor}
    )
    return Progress(is_done, changed)
