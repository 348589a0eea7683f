"""Many accounts, made quickly, with sign-ins and standings."""

import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

import argon2

from benchmarks.bulk_load import batches, copy, loading
from benchmarks.match_data import ACCOUNTS_A_REGULAR, account_id
from bura.v1.account_pb2 import (
    ACCOUNT_KIND_BOT,
    ACCOUNT_KIND_GUEST,
    ACCOUNT_KIND_REGISTERED,
    AccountKind,
)
from bura_players.accounts.account import Account, RefreshToken
from bura_players.accounts.rows import Profile, account_row, sign_in_rows
from bura_players.ratings.leaderboards import VARIANTS
from bura_players.ratings.model import Opponents, Standing, after_match
from bura_players.ratings.standings import Entry
from bura_players.storage.schema.accounts import accounts, sign_ins
from bura_players.storage.schema.ratings import score_counts, standings

PASSWORD = "three cards in hand"

_KINDS = [ACCOUNT_KIND_REGISTERED] * 14 + [ACCOUNT_KIND_GUEST] * 5 + [ACCOUNT_KIND_BOT]
_LETTERS = str.maketrans("0123456789", "ghjkpqrstu")
"""With a to f, these are the same in a name, its sign-in form and its skeleton."""
_CHANCES_OF_A_STANDING = (0.85, 0.4, 0.15)
"""By variant."""
_GUEST_SECONDS = 90 * 86_400


def kind_of(number: int) -> AccountKind.ValueType:
    return _KINDS[number % len(_KINDS)]


def name_of(number: int) -> str:
    return account_id(number)[:14].translate(_LETTERS)


def has_real_hash(number: int) -> bool:
    """The others' hashes take microseconds to check, which leaves the rest of a sign-in to time."""
    return number % len(_KINDS) == 1


def fill_accounts(url: str, count: int, real_hash: str) -> None:
    """Into a PostgreSQL that has the tables, and no account. `real_hash` is of PASSWORD."""
    quick_hash = argon2.PasswordHasher(time_cost=1, memory_cost=8, parallelism=1).hash(PASSWORD)
    models = [
        _model_rows(number, real_hash if has_real_hash(number) else quick_hash)
        for number in range(len(_KINDS))
    ]
    rng, counts = random.Random(count), Counter[tuple[int, int, int | None]]()
    with loading(url, accounts, sign_ins, standings, score_counts) as connection:
        for numbers in batches(range(count)):
            own_rows, devices, standing_rows = [], [], []
            for number in numbers:
                (row, device), name = models[number % len(models)], name_of(number)
                names = {key: name for key, value in row.items() if value == row["name"]}
                own_rows.append(row | names | {"id": (own_id := account_id(number))})
                devices.append(device | {"account_id": own_id})
                profile = Profile(own_id, name, kind_of(number), None, 0)
                is_regular = number < count // ACCOUNTS_A_REGULAR
                for variant, standing in _standings(is_regular, rng):
                    entry = Entry.of(standing, profile)
                    counts.update((variant, board, entry.score) for board in entry.boards)
                    standing_rows.append(
                        standing._asdict()
                        | {"opponents": json.dumps(standing.opponents, separators=(",", ":"))}
                        | {"account_id": own_id, "variant": variant}
                        | {"score": entry.score, "board": entry.board}
                    )
            copy(connection, accounts, own_rows)
            copy(connection, sign_ins, devices)
            copy(connection, standings, standing_rows)
        columns = "variant", "board", "score", "accounts"
        rows = [dict(zip(columns, (*key, each), strict=True)) for key, each in counts.items()]
        copy(connection, score_counts, rows)


def _model_rows(number: int, hashed: str) -> tuple[dict[str, Any], dict[str, Any]]:
    now = time.time()
    account = Account(
        id=account_id(number), name=name_of(number), kind=kind_of(number), created_at=now
    )
    account.add_sign_in(token := RefreshToken.new(account.id), now)
    if not account.is_guest:
        account.password, account.recovery = hashed, token.digest
    row = account_row(account, now + _GUEST_SECONDS if account.is_guest else None)
    assert {row["sign_in_name"], row["skeleton"], row["guest_name"]} == {account.name, None}
    return row, sign_in_rows(account)[0]


_FIRST_RESULTS = after_match([Standing()] * 2, [account_id(0), account_id(1)], 0, is_rated=True)
_RIVALS = [account_id(number)[:8] for number in range(20)]


def _standings(is_regular: bool, rng: random.Random) -> Iterator[tuple[int, Standing]]:
    """Four in ten rest on one match between newcomers, which makes two very large ties."""
    for variant, chance in zip(VARIANTS, _CHANCES_OF_A_STANDING, strict=True):
        if not is_regular and rng.random() > chance:
            continue
        if not is_regular and rng.random() < 0.4:
            yield variant, rng.choice(_FIRST_RESULTS)
            continue
        played = 2 + int(rng.expovariate(1 / (100 if is_regular else 10)))
        sigma = Standing().sigma / (1 + played / 15) ** 0.5
        mu = rng.gauss(Standing().mu, 0.7 * (Standing().sigma ** 2 - sigma**2) ** 0.5)
        opponents = Opponents(played, _RIVALS[: min(played, 5)], _RIVALS[:played])
        yield variant, Standing(played, played // 2, played, mu, sigma, opponents)
