"""Reading record files, through bura replay."""

import json

import pytest

from tests.cli.in_process import bura_in_this_process
from tests.cli.output import lines_of
from tests.cli.sample_records import EXPECTED, LINE, RECORD

SYMBOLS = LINE.replace('S"', '♠"').replace('H"', '♥"').replace('D"', '♦"').replace('C"', '♣"')


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
@pytest.mark.parametrize(
    "saved",
    [
        LINE.encode("utf-8-sig"),
        LINE.encode("utf-16"),
        LINE.encode("utf-16-be"),
        f"\r\n\r\n  {LINE} \r\n\r\n".encode(),
        json.dumps(RECORD, indent=2).replace("\n", "\r\n").encode(),
        LINE.lower().replace(" ", "   ").replace("10", "t").encode(),
        SYMBOLS.encode(),
        LINE.replace("{", '{"player": "Zoë", ', 1).encode("cp1252"),
    ],
    ids=["bom", "utf-16", "utf-16-no-bom", "blank-lines", "indented", "typed", "symbols", "cp1252"],
)
def test_a_record_reads_the_same_however_it_was_saved(tmp_path, saved, suffix):
    (file := tmp_path / f"match{suffix}").write_bytes(saved)
    assert lines_of(bura_in_this_process("replay", file, "--json")) == [EXPECTED]


def test_a_fault_names_its_file_line_hand_and_move_and_the_rest_is_still_read(tmp_path):
    (file := tmp_path / "matches.jsonl").write_text(
        f"{LINE}\n\n{LINE.replace('beat 10H', 'beat 1H')}\n{{oops\n{LINE}\n"
    )
    result = bura_in_this_process("replay", file, "--json")
    assert ["error" in answer for answer in lines_of(result)] == [False, True, True, False]
    assert f"{file}, line 3, hand 1, move 4: '1H' is not a card" in result.stderr
    assert f"{file}, line 4, hand 0, move 0: This is not JSON" in result.stderr


@pytest.mark.parametrize(
    "content",
    [None, b"", b"\x89PNG\r\n\x1a\n\0\xff", b"[" * 100_000, b'{"variant": "\\u001b[2J"}'],
    ids=range(5),
)
def test_what_is_no_record_gets_one_plain_line(tmp_path, content):
    file = tmp_path / "match.json"
    if content is not None:
        file.write_bytes(content)
    result = bura_in_this_process("replay", file)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert str(file) in result.stderr
    assert "\x1b" not in result.stderr
