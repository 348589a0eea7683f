"""The recount, given what the players service stores, with one thing wrong in it."""

import pytest

from tests.chaos.ledger import differences, rank_in, read_ledger
from tests.support.archives import archive_in_this_process, finished


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("SELECT 1", None),
        ("UPDATE standings SET rated_played = rated_played + 1", "a recount gives"),
        ("UPDATE standings SET mu = mu + 0.001", "a recount gives"),
        ("DELETE FROM history WHERE position = 2 AND opponent_id != ''", "histories have 0"),
        ("UPDATE score_counts SET accounts = accounts + 1", "counts have 2"),
        ("UPDATE matches SET position = -position", "changed ratings by"),
    ],
)
async def test_the_recount_notices(tmp_path, damage, words):
    async with archive_in_this_process(url := f"sqlite:///{tmp_path}/players.sqlite") as players:
        ann, bob = [(await players.new_guest()).account.id for _ in range(2)]
        requests = [finished(ann, bob, rated=True) for _ in range(2)] + [finished(ann, "")]
        await players.store(*requests)
        await players.database.write(lambda connection: connection.exec_driver_sql(damage).close())
    ledger = read_ledger(url)
    found = list(differences(ledger, {each.match.table.id: each.match for each in requests}, set()))
    assert any(words in each for each in found) if words else not found, found
    assert [rank_in(ledger, each, 1) for each in (ann, bob, "nobody")] == [1, 2, 0]
