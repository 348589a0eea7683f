"""What a restore must not bring back. Each rule carries it from the live tables to the staged ones.

To add one, list it in `RULES`. It is run for each account whose rows in its tables differ from the
backup's, and again whenever they change before the swap.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, or_, select

from bura.internal.v1.feed_pb2 import Block, Change, Revocation
from bura.v1.lobby_pb2 import RELATION_BLOCK
from bura_players.accounts import rows as account_rows
from bura_players.accounts.account import Account
from bura_players.accounts.erased import erased_among
from bura_players.backups.account_merge import Version, has_registered, merged
from bura_players.backups.lineage import Lineage
from bura_players.backups.staging import on_staged_tables, staged
from bura_players.feed import changes
from bura_players.privacy import erasing
from bura_players.ratings import standings
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import accounts, contacts, erased_accounts, sign_ins
from bura_players.storage.schema.matches import shares
from bura_players.storage.schema.moderation import sanctions, staff
from bura_players.storage.schema.restores import dropped_accounts
from bura_players.storage.schema.tournaments import disqualifications
from bura_players.times import now_ms
from bura_serving.auth.revocations import KEEP_SECONDS

Ids = Sequence[str]

_NAME_FORMS = "sign_in_name", "skeleton", "guest_name"


class Rule(NamedTuple):
    carry: Callable[[Connection, Ids, Lineage], None]
    """Running it twice must do no harm."""
    account_columns: Sequence[Column[Any]]
    """The account's id in each table that it reads. Each starts its table's primary key."""


def _erasures(connection: Connection, ids: Ids, _: Lineage) -> None:
    """A guest that has lapsed does so again by itself."""
    is_erased = erased_accounts.c.account_id.in_(ids), erased_accounts.c.has_lapsed.is_not(True)
    query = select(erased_accounts).where(*is_erased)
    if not (erased := connection.execute(query).all()):
        return
    with on_staged_tables(connection):
        done, saved = set(connection.scalars(query)), _versions(connection, ids)
        for row in (each for each in erased if each.account_id not in done):
            if row.account_id in saved or row.due_ms is not None:
                erasing.begin(connection, row.account_id, now_ms())
                erasing.note_tables(connection, row.account_id, (row.table_ids or "").split())
            else:
                upsert(connection, erased_accounts, [row._asdict()])
                if _may_have_tokens(row.erased_ms or 0):
                    revocation = erasing.revocation_of(row.account_id)
                    changes.append(connection, [Change(revocation=revocation)])


def _credentials(connection: Connection, ids: Ids, lineage: Lineage) -> None:
    """Passwords, recovery codes, sign-ins, bot keys, token generations and bans."""
    live = _versions(connection, ids)
    with on_staged_tables(connection):
        saved, gone = _versions(connection, list(live)), erased_among(connection, live)
    changed = {}
    for account_id in live.keys() - gone:
        now, then = live[account_id], saved.get(account_id)
        may_register = has_registered(now, then) and _frees_name(connection, now, lineage)
        if (version := merged(now, then, lineage, may_register)) != then:
            changed[account_id] = version
    ended = [erasing.revocation_of(account_id) for account_id in gone]
    with on_staged_tables(connection):
        _save(connection, changed)
        for account_id, version in changed.items():
            before = saved[account_id].row if account_id in saved else {}
            if version.row["generation"] != before.get("generation", 0):
                ended += _revocations_of(version)
            if not version.is_dropped:
                _follow_up(connection, before, version.row)
        changes.append(connection, [Change(revocation=each) for each in ended])


def _blocks(connection: Connection, ids: Ids, _: Lineage) -> None:
    """Those by or of a dropped account stay too, for its return."""
    query = select(contacts).where(
        contacts.c.account_id.in_(ids), contacts.c.relation == RELATION_BLOCK
    )
    if not (blocks := set(connection.execute(query))):
        return
    with on_staged_tables(connection):
        blocks -= set(connection.execute(query))
        gone = erased_among(connection, {end for each in blocks for end in each[:2]})
        new = [each for each in blocks if gone.isdisjoint(each[:2])]
        upsert(connection, contacts, [each._asdict() for each in new])
        made = [Block(account_id=each.account_id, other_id=each.other_id) for each in new]
        changes.append(connection, [Change(blocked=each) for each in made])


def _disqualifications(connection: Connection, ids: Ids, _: Lineage) -> None:
    query = select(disqualifications).where(disqualifications.c.account_id.in_(ids))
    rows = [each._asdict() for each in connection.execute(query)]
    with on_staged_tables(connection):
        upsert(connection, disqualifications, rows)


def _withdrawn_shares(connection: Connection, ids: Ids, _: Lineage) -> None:
    """Two codes for one match mean that one was withdrawn, and nothing says which."""
    query = select(shares).where(shares.c.account_id.in_(ids))
    live = connection.execute(query).all()
    with on_staged_tables(connection):
        saved = {tuple(row[:4]): row.code for row in connection.execute(query)}
        gone = erased_among(connection, ids)
        withdrawn = [
            row._asdict() | {"code": None}
            for row in live
            if row.account_id not in gone
            and (not row.code or saved.get(tuple(row[:4]), row.code) != row.code)
        ]
        upsert(connection, shares, withdrawn)


def _roles(connection: Connection, ids: Ids, _: Lineage) -> None:
    """The lesser role holds, with the live key, since the backup's may be on a lost phone."""
    query = select(staff).where(staff.c.account_id.in_(ids))
    live = connection.execute(query).all()
    with on_staged_tables(connection):
        saved = {row.account_id: row.role for row in connection.execute(query)}
        gone = erased_among(connection, ids)
        lesser = [
            row._asdict() | {"role": min(row.role, saved.get(row.account_id, 0))}
            for row in live
            if row.account_id not in gone
        ]
        upsert(connection, staff, lesser)


def _sanctions(connection: Connection, ids: Ids, _: Lineage) -> None:
    """A name that staff have taken away stays away too."""
    rows = connection.execute(select(sanctions).where(sanctions.c.account_id.in_(ids))).all()
    renamed = select(accounts).where(accounts.c.id.in_([e.account_id for e in rows if e.new_name]))
    names = connection.execute(renamed).all()
    with on_staged_tables(connection):
        saved = {
            each.id: each
            for each in connection.execute(select(accounts).where(accounts.c.id.in_(ids)))
        }
        upsert(connection, sanctions, [row._asdict() for row in rows if row.account_id in saved])
        for live in (e for e in names if e.id in saved and e.name != saved[e.id].name):
            forms = {
                name: getattr(live, name) for name in _NAME_FORMS if getattr(saved[live.id], name)
            }
            if not account_rows.named(connection, live.name):
                connection.execute(
                    accounts.update().filter_by(id=live.id).values(name=live.name, **forms)
                )
                changes.append(connection, [Change(renamed_account_id=live.id)])


RULES = (
    Rule(_erasures, [erased_accounts.c.account_id]),
    Rule(_credentials, [accounts.c.id, dropped_accounts.c.id, sign_ins.c.account_id]),
    Rule(_blocks, [contacts.c.account_id]),
    Rule(_disqualifications, [disqualifications.c.account_id]),
    Rule(_withdrawn_shares, [shares.c.account_id]),
    Rule(_roles, [staff.c.account_id]),
    Rule(_sanctions, [sanctions.c.account_id]),
)


def _versions(connection: Connection, ids: Ids) -> dict[str, Version]:
    """Without dropped guests that have expired, as they have in every backup."""
    is_alive = or_(
        dropped_accounts.c.expires_ms.is_(None), dropped_accounts.c.expires_ms > now_ms()
    )
    found = {
        row.id: Version(row._asdict(), {})
        for query in (
            select(dropped_accounts).where(dropped_accounts.c.id.in_(ids), is_alive),
            select(accounts).where(accounts.c.id.in_(ids)),
        )
        for row in connection.execute(query)
    }
    for row in connection.execute(select(sign_ins).where(sign_ins.c.account_id.in_(list(found)))):
        found[row.account_id].sign_ins[row.id] = row._asdict()
    return found


def _save(connection: Connection, versions: dict[str, Version]) -> None:
    if not versions:
        return
    connection.execute(sign_ins.delete().where(sign_ins.c.account_id.in_(list(versions))))
    own = [row for each in versions.values() for row in each.sign_ins.values()]
    upsert(connection, sign_ins, own)
    for table, is_dropped in ((accounts, False), (dropped_accounts, True)):
        rows = [each.row for each in versions.values() if each.is_dropped == is_dropped]
        upsert(connection, table, rows)


def _frees_name(connection: Connection, live: Version, lineage: Lineage) -> bool:
    """Whether the name and the provider's identity that a guest has since taken are still its to
    take. They are not if the backup brings back a dropped account that had them."""
    saved = staged(accounts).c
    unique = [name for name in ("sign_in_name", "skeleton", "external_digest") if live.row[name]]
    holders = select(saved.id).where(or_(*(saved[name] == live.row[name] for name in unique)))
    _erasures(connection, connection.scalars(holders).all(), lineage)
    return not connection.scalars(holders).all()


def _follow_up(connection: Connection, before: dict[str, Any], row: dict[str, Any]) -> None:
    if (before["kind"], before["ban"]) != (row["kind"], row["ban"]):
        account = Account(id=row["id"], name="", kind=row["kind"], ban=row["ban"], created_at=0)
        standings.relist(connection, account)
    if before["name"] != row["name"]:
        changes.append(connection, [Change(renamed_account_id=row["id"])])


def _revocations_of(version: Version) -> list[Revocation]:
    """None for a dropped account that had no tokens left, of which there may be a million."""
    row = version.row
    if version.is_dropped and row["generation"] == 1 and not _may_have_tokens(row["used_ms"]):
        return []
    is_banned = row["ban"] is not None
    return [Revocation(account_id=row["id"], generation=row["generation"], banned=is_banned)]


def _may_have_tokens(used_ms: int) -> bool:
    return used_ms > now_ms() - KEEP_SECONDS * 1000
