"""The feed, as it is stored. A change is appended in the transaction that makes it.

Writers take turns, so whoever sees a change sees every earlier one. The feed is a compacted log:
only the latest change to each subject is listed, so repeating a change does not lengthen it.
"""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, func, or_, select

from bura.internal.v1.feed_pb2 import Change, ListChangesResponse
from bura_players.storage import identity
from bura_players.storage.schema.store import changes
from bura_players.times import now_ms
from bura_serving.auth.revocations import KEEP_SECONDS

_PAGE_SIZE = 1000
_SUPERSEDED_MS = 60_000
"""How long a superseded change stays, since a follower's cursor may still be at it."""
_LAST_POSITION = select(func.coalesce(func.max(changes.c.position), 0))
_FROM = (
    select(changes)
    .where(
        changes.c.position >= bindparam("start"),
        or_(changes.c.position == bindparam("start"), changes.c.subject.is_not(None)),
    )
    .order_by(changes.c.position)
    .limit(_PAGE_SIZE + 1)
)
_SUPERSEDE = (
    changes.update()
    .where(changes.c.subject == bindparam("about"))
    .values(subject=None, superseded_ms=bindparam("now"))
)


def append(connection: Connection, made: Sequence[Change]) -> None:
    if latest := {_subject_of(each): each.SerializeToString() for each in made}:
        last, now = connection.execute(_LAST_POSITION).scalar_one(), now_ms()
        connection.execute(_SUPERSEDE, [{"about": subject, "now": now} for subject in latest])
        rows = [
            {"position": position, "made_ms": now, "subject": subject, "change": change}
            for position, (subject, change) in enumerate(latest.items(), last + 1)
        ]
        connection.execute(changes.insert(), rows)


def since(connection: Connection, cursor: str) -> ListChangesResponse:
    """A cursor has the store's epoch, and the position and the time of the last change read. After
    a failover another change may have that position."""
    store = identity.read(connection)
    epoch, position, made_ms = _parse(cursor)
    rows = connection.execute(_FROM, {"start": position or 1}).all() if epoch == store.epoch else []
    if position:
        is_followed = bool(rows) and (rows[0].position, rows[0].made_ms) == (position, made_ms)
        rows = rows[1:]
    else:
        is_followed = epoch == store.epoch and (not rows or rows[0].position == 1)
    if not is_followed:
        rows, position, made_ms = connection.execute(_FROM, {"start": 0}).all(), 0, 0
    page = ListChangesResponse(
        restarted=not is_followed, more=len(rows) >= _PAGE_SIZE, store_id=store.id
    )
    for row in (each for each in rows[:_PAGE_SIZE] if each.subject):
        position, made_ms = row.position, row.made_ms
        page.changes.append(Change.FromString(row.change))
        if page.changes[-1].HasField("revocation"):
            age_seconds = max(0, now_ms() - made_ms) // 1000
            page.changes[-1].revocation.keep_seconds = max(0, KEEP_SECONDS - age_seconds)
    page.cursor = f"{store.epoch} {position} {made_ms}"
    return page


def delete_old(connection: Connection, now: int) -> int:
    """One batch. The newest stays, so that positions go on from it and a quiet cursor holds."""
    oldest = connection.execute(_FROM, {"start": 0}).all()[:-1]
    old = [row.position for row in oldest if row.made_ms < now - KEEP_SECONDS * 1000]
    if not old:
        return 0
    return connection.execute(changes.delete().where(changes.c.position <= max(old))).rowcount


def delete_superseded(connection: Connection, now: int) -> int:
    """One batch."""
    due = select(changes.c.position).where(changes.c.superseded_ms < now - _SUPERSEDED_MS)
    batch = changes.c.position.in_(due.limit(_PAGE_SIZE))
    return connection.execute(changes.delete().where(batch)).rowcount


def _subject_of(change: Change) -> str:
    if change.HasField("revocation"):
        return f"tokens {change.revocation.account_id}"
    if change.HasField("renamed_account_id"):
        return f"name {change.renamed_account_id}"
    if change.HasField("notified_account_id"):
        return f"notices {change.notified_account_id}"
    if change.announcements or change.blocked_words:
        return str(change.WhichOneof("kind"))
    block = change.blocked if change.HasField("blocked") else change.unblocked
    return f"block {block.account_id} {block.other_id}"


def _parse(cursor: str) -> tuple[str, int, int]:
    try:
        epoch, position, made_ms = cursor[:80].split()
        return epoch, int(position) % 2**63, int(made_ms)
    except ValueError:
        return "", 0, 0
