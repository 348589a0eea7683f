"""Accounts with their sign-ins, their contacts, and the hourly limits."""

from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from sqlalchemy import Connection, select

from bura.v1.lobby_pb2 import RELATION_BLOCK, RELATION_FOLLOW
from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import pairs
from bura_cli.migration.job import Job
from bura_cli.migration.lasting.erasures import being_erased
from bura_cli.migration.lasting.rows import Row, among, put
from bura_players.accounts.account import ACCOUNT_ID, Account
from bura_players.accounts.names import MAX_NAME_LENGTH
from bura_players.accounts.rows import account_row, sign_in_rows
from bura_players.storage.schema.accounts import accounts, contacts, sign_ins, throttles
from bura_serving.language.lookalikes import sign_in_form, skeleton_of

_NO_PASSWORD = f"$argon2id$v=19$m=8,t=1,p=1${'A' * 22}${'A' * 43}"
"""It stood for no password, since an account with no hash was taken for a guest."""
_RELATIONS = {"follow": RELATION_FOLLOW, "block": RELATION_BLOCK}
_ID_DIGITS = 6


class AccountRows(NamedTuple):
    account: Row
    sign_ins: list[Row]


async def read_accounts(job: Job) -> AsyncIterator[list[AccountRows]]:
    erased = await being_erased(job.redis)
    async for keys in job.redis.keys(old_keys.ACCOUNTS):
        asked = ((command, key) for key in keys for command in ("PEXPIRETIME", "GET"))
        replies, found = pairs(await job.redis.ask_all(asked, may_be_wrong=True)), []
        for key, (expires_ms, stored) in zip(keys, replies, strict=True):
            if isinstance(stored, Exception):
                await job.set_aside_whole(key)
            elif stored is not None and old_keys.tag_of(key) not in erased:
                with job.decoding(key, stored):
                    found.append(_account_rows(key, stored, expires_ms))
        yield found


def _account_rows(key: str, stored: bytes, expires_ms: int) -> AccountRows:
    account = Account.model_validate_json(stored)
    if not ACCOUNT_ID.fullmatch(account.id) or key != old_keys.account(account.id):
        raise ValueError
    if account.password == _NO_PASSWORD:
        account.password = ""
    for name, each in account.sign_ins.items():
        if each.made_at == account.created_at:
            account.guest_sign_in = name
    expires_at = expires_ms / 1000 if account.is_guest and expires_ms > 0 else None
    return AccountRows(account_row(account, expires_at), sign_in_rows(account))


async def write_accounts(job: Job, batch: list[AccountRows]) -> int:
    rows = [each.account for each in batch]
    for unique in _UNIQUES:
        await _settle_clashes(job, unique, rows)

    def write(connection: Connection) -> int:
        own = [row for each in batch for row in each.sign_ins]
        return put(connection, accounts, rows) + put(connection, sign_ins, own)

    return await job.sql(write)


class _Unique(NamedTuple):
    """What Redis kept unique by a claim in another key, and so could come to hold twice."""

    column: str
    claim_key: Callable[[str], str]
    give_up: Callable[[Row], None]


def _rename(row: Row) -> None:
    name = f"{row['name'][: MAX_NAME_LENGTH - _ID_DIGITS - 1].strip()} {row['id'][:_ID_DIGITS]}"
    row.update(name=name, sign_in_name=sign_in_form(name), skeleton=skeleton_of(name))


def _unlink(row: Row) -> None:
    row.update(external_id=None, external_digest=None, object_digest=None)


_UNIQUES = (
    _Unique("sign_in_name", old_keys.name_claim, _rename),
    _Unique("external_digest", old_keys.external_claim, _unlink),
)


async def _settle_clashes(job: Job, unique: _Unique, rows: list[Row]) -> None:
    """The claim's holder keeps it, as only that account could sign in by it."""
    column, own = accounts.c[unique.column], {row["id"]: row for row in rows}
    if not (values := {row[unique.column] for row in rows} - {None}):
        return

    def holders_of(connection: Connection) -> dict[str, str]:
        query = select(column, accounts.c.id).where(among(connection, column, values))
        return dict(connection.execute(query).all())

    def dispossess(connection: Connection, account_id: str) -> None:
        chosen = accounts.c.id == account_id
        if row := connection.execute(select(accounts).where(chosen)).first():
            unique.give_up(edited := row._asdict())
            connection.execute(accounts.update().where(chosen).values(edited))

    holders = await job.sql(holders_of)
    for row in rows:
        value, loser = row[unique.column], row["id"]
        if value is None or holders.setdefault(value, loser) == loser:
            continue
        claim = await job.redis.ask("GET", unique.claim_key(value)) or b""
        if claim.startswith(row["id"].encode()):
            loser, holders[value] = holders[value], row["id"]
            await job.sql(dispossess, loser)
        if loser in own:
            unique.give_up(own[loser])
        key = old_keys.account(loser)
        job.set_aside(key, await job.redis.ask("GET", key), f"shared its {unique.column}".encode())


async def read_contacts(job: Job) -> AsyncIterator[list[Row]]:
    """Those of an account that has gone were about to be swept."""
    key, erased = old_keys.pairing("relations"), await being_erased(job.redis)
    async for page in job.redis.members(key):
        found: list[Row] = []
        for stored in page:
            with job.decoding(key, stored, stored):
                account_id, kind, other_id = stored.decode().split("|")
                if not kind.endswith("-by"):
                    ends = {"account_id": account_id, "other_id": other_id}
                    found.append({**ends, "relation": _RELATIONS[kind]})
        ids = list({row[end] for row in found for end in ("account_id", "other_id")} - erased)
        exist = await job.redis.ask_all(("EXISTS", old_keys.account(each)) for each in ids)
        alive = {account_id for account_id, exists in zip(ids, exist, strict=True) if exists}
        yield [row for row in found if row["account_id"] in alive and row["other_id"] in alive]


async def write_contacts(job: Job, rows: list[Row]) -> int:
    return await job.sql(put, contacts, rows)


async def read_throttles(job: Job) -> AsyncIterator[list[Row]]:
    """A digest does not say whose limit it is. So all are copied, and left to expire in Redis."""
    async for keys in job.redis.keys(old_keys.THROTTLES):
        found: list[Row] = []
        replies = await job.redis.ask_all((("GET", key) for key in keys), may_be_wrong=True)
        for key, stored in zip(keys, replies, strict=True):
            if isinstance(stored, bytes):
                with job.decoding(key, stored):
                    found.append({"digest": old_keys.tag_of(key), "full_ms": float(stored)})
        yield found


async def write_throttles(job: Job, rows: list[Row]) -> int:
    return await job.sql(put, throttles, rows)
