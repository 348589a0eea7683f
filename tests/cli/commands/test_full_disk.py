"""A disk that takes no more. A limit on the size of files stands in, since it needs no root."""

import resource
import subprocess

import pytest

from tests.cli.output import one_line
from tests.support.deployment import SECRET
from tests.support.processes import BURA, bura, clean_environment


def with_room_for(size, *arguments, **settings):
    return subprocess.run(
        [BURA, *map(str, arguments)],
        # Python would keep bytecode that the limit had cut short, and fail on it ever after.
        env=clean_environment(**settings) | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        timeout=150,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )


def test_up_names_the_folder_that_is_full(tmp_path):
    error = one_line(with_room_for(4096, "up", "--port", 0, "--data", tmp_path))
    assert f"Cannot use {tmp_path} as the data folder: File too large." in error


def test_the_players_service_names_the_database_that_it_cannot_write(tmp_path):
    url = f"sqlite:///{tmp_path}/players.sqlite"
    result = with_room_for(8192, "serve", "players", "--port", 0, secret=SECRET, database_url=url)
    assert f"Cannot use the database {url}: " in one_line(result)


def test_a_write_that_fails_later_is_one_line_too(tmp_path):
    try:
        (tmp_path / "secret.new").symlink_to("/dev/full")
        (tmp_path / "secret.new").stat()
    except FileNotFoundError:
        pytest.skip("this system has no /dev/full")
    error = one_line(bura("up", "--port", 0, "--data", tmp_path))
    assert f"No space left on device: {tmp_path}/secret." in error
