"""The backup file, and what the commands say to bad input."""

import gzip
import os
import random
from datetime import UTC, datetime

import pytest

from bura_cli.failure import Failure
from bura_cli.hosting.backups.file import Header, Origin, reading, writing
from bura_cli.hosting.backups.players import PlayersLocation
from bura_cli.hosting.backups.restoring import check, restore
from tests.backups.operating import until_cleared
from tests.compatibility.releases import STORED
from tests.support.archives import archive_in_this_process, finished, ids_of
from tests.support.deployment import SECRET
from tests.support.processes import bura

pytestmark = pytest.mark.extended

HEADER = Header(Origin("0123456789abcdef", "01234567"), datetime(2027, 1, 1, tzinfo=UTC))


def write(file, pieces):
    with writing(file, HEADER) as add:
        for piece in pieces:
            add(piece)
    return file.read_bytes()


def entries_in(file):
    with reading(file) as backup:
        return backup.header, list(backup.pieces())


@pytest.fixture
def file(tmp_path):
    return tmp_path / "bura.gz"


def test_a_file_is_private_and_is_checked_with_no_server(capsys, file):
    umask = os.umask(0)
    try:
        write(file, [b"piece"])
    finally:
        os.umask(umask)
    assert file.stat().st_mode & 0o777 == 0o600
    check(file)
    assert "is whole. It was made at 2027-01-01 00:00:00 UTC" in capsys.readouterr().out


async def test_a_damaged_or_later_file_restores_nothing(file, tmp_path):
    async with archive_in_this_process(f"sqlite:///{tmp_path}/players.sqlite") as service:
        zipped = write(file, [await service.dump()])
        stored, whole = await service.store(finished()), gzip.decompress(zipped)
        for data, why in (
            (zipped[:-10], "not a whole Bura backup"),
            (whole[:-1], "not a whole Bura backup"),
            (whole + whole, "not a whole Bura backup"),
            (b"", "not a whole Bura backup"),
            (whole.replace(b'"bura_backup": 3', b'"bura_backup": 4'), "a later release"),
        ):
            file.write_bytes(data)
            with pytest.raises(Failure, match=f"{why}.* Nothing was restored"):
                await restore(PlayersLocation(service.address, SECRET), file, replace=True)
            await until_cleared(service.url)
        file.write_bytes(whole)
        with pytest.raises(Failure, match=r"already holds data.*--replace.*Nothing was"):
            await restore(PlayersLocation(service.address, SECRET), file)
        assert ids_of(await service.results()) == stored


def test_no_damaged_bit_goes_unseen(file):
    """A few bits of a gzip file, such as its date, carry nothing."""
    rng = random.Random(0)
    pieces = [rng.randbytes(size) for size in (1, 3000, 500)]
    zipped = write(file, pieces)
    for whole in (zipped, gzip.decompress(zipped)):
        file.write_bytes(whole)
        assert entries_in(file) == (HEADER, pieces)
        bits, refused = [*rng.sample(range(len(whole) * 8), 300), *range(-64, 0)], 0
        for bit in bits:
            damaged = bytearray(whole)
            damaged[bit // 8] ^= 1 << bit % 8
            file.write_bytes(damaged)
            try:
                assert entries_in(file) == (HEADER, pieces)
            except Failure:
                refused += 1
        assert refused > 0.97 * len(bits)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (("backup", "--only", "redis"), "--only is gone"),
        (("backup", "--redis", "redis://127.0.0.1:1"), "Set BURA_PLAYERS_ADDRESS"),
    ],
)
def test_a_backup_that_could_not_be_whole_fails(file, tmp_path, words, why):
    done = bura("admin", *words, file, data=tmp_path)
    assert (done.returncode, file.exists(), why in done.stderr) == (1, False, True)


def test_the_restore_of_an_earlier_releases_backup_reads_the_flag_for_replicas(tmp_path):
    stores = {"redis_url": "redis://127.0.0.1:1", "database_url": f"sqlite:///{tmp_path}/db"}
    words = ("restore", STORED / "0.1.0.backup.gz", "--redis-wait-replicas", "some")
    done = bura("admin", *words, data=tmp_path, **stores)
    assert "(--redis-wait-replicas) is wrong" in done.stderr
