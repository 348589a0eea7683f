"""A backup never costs another that may hold what this store has lost."""

import shutil
from itertools import count

import pytest

from bura_cli.failure import Failure
from bura_cli.hosting.backups import saving
from tests.compatibility.releases import STORED

pytestmark = [pytest.mark.database, pytest.mark.extended]

OLD_BACKUP = STORED / "0.1.0.backup.gz"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "backups").mkdir()
    return folder


@pytest.fixture
def back_up(folder, monkeypatch):
    """Makes the next day's backup, and returns the days that the folder then has."""
    days = count(1)
    monkeypatch.setattr(saving, "name_in", lambda *_: name_of(folder, next(days)))

    async def make(host, keep=2):
        await saving.back_up(host.location, folder, keep)
        return [day for day in range(1, 32) if name_of(folder, day).exists()]

    return make


def name_of(folder, day):
    return folder / f"bura-202701{day:02}T031700Z.gz"


async def test_those_of_a_lost_store_stay_even_when_it_is_restored(
    back_up, capsys, folder, new_host
):
    lost, empty = await new_host(), await new_host()
    assert [await back_up(lost) for _ in range(3)] == [[1], [1, 2], [2, 3]]
    assert capsys.readouterr().err == ""
    assert [await back_up(empty) for _ in range(3)][-1] == [2, 3, 5, 6]
    assert name_of(folder, 3).name in capsys.readouterr().err
    await empty.restore(name_of(folder, 2))
    assert [await back_up(empty, keep=1) for _ in range(2)][-1] == [2, 3, 5, 6, 8]


async def test_what_names_no_store_stays_and_so_does_the_new_one(back_up, folder, new_host):
    await back_up(host := await new_host())
    shutil.copy(name_of(folder, 1), renamed := folder / "bura-before-upgrade.gz")
    name_of(folder, 1).rename(name_of(folder, 31))  # As if the clock had been ahead.
    shutil.copy(OLD_BACKUP, name_of(folder, 20))
    name_of(folder, 21).touch()
    name_of(folder, 22).write_bytes(renamed.read_bytes()[:30])
    assert await back_up(host, keep=1) == [2, 20, 21, 22]
    assert renamed.exists()
    with pytest.raises(Failure, match="needs a folder"):
        await saving.back_up(host.location, renamed, keep=1)


async def test_a_fixed_name_overwrites_only_its_own_stores_backup(file, new_host):
    lost, empty = await new_host(), await new_host()
    shutil.copy(OLD_BACKUP, file)
    for _ in range(2):
        await saving.back_up(lost.location, file)
    assert [each.read_bytes() for each in file.parent.glob("bura-*")] == [OLD_BACKUP.read_bytes()]
    saved = file.read_bytes()
    with pytest.raises(Failure, match=r"another store.*No backup was made"):
        await saving.back_up(empty.location, file)
    assert file.read_bytes() == saved
    await empty.restore(file)
    for _ in range(2):
        await saving.back_up(empty.location, file)
    kept = {each.read_bytes() for each in file.parent.glob("bura-*")}
    assert kept == {OLD_BACKUP.read_bytes(), saved}
