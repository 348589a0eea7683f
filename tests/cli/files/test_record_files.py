"""Reading record files, through bura replay."""

import json
import re

import pytest

from bura_cli.files import exports, json_stream
from tests.cli.in_process import bura_in_this_process
from tests.cli.output import lines_of, one_line
from tests.cli.sample_records import CASES, EXPECTED, LINE, RECORD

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


INDENTED = json.dumps(RECORD, indent=2)
OTHER = CASES[1]["record"] | {"table_id": "0123456789abcdef"}
ANSWERS = [EXPECTED, CASES[1]["expect"]]
DOWNLOAD = {
    "format": 1,
    "made_at": "2027-01-01T00:00:00Z",
    "account": {"name": "ნინო"},
    "tournaments": [{"name": "Open"}] * 300,
    "matches": [{"table": {}, "record": each} for each in (RECORD, OTHER)],
    "trainer": {"progress": [{"variant": "VARIANT_THREE_CARD"}] * 3},
}


@pytest.fixture(params=["matches.json", "matches.jsonl"])
def replaying(request, tmp_path):
    def run(text, *flags):
        (file := tmp_path / request.param).write_text(text)
        return bura_in_this_process("replay", file, *flags)

    return run


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("document", [DOWNLOAD, [RECORD, OTHER], DOWNLOAD["matches"]])
def test_many_matches_in_one_document(replaying, document, indent):
    result = replaying(json.dumps(document, indent=indent, sort_keys=bool(indent)), "--json")
    assert (lines_of(result), result.stderr) == (ANSWERS, "")


@pytest.mark.parametrize("indent", [None, 1])
def test_only_a_record_has_a_limit_and_not_its_file(replaying, monkeypatch, indent):
    for module in (json_stream, exports):
        monkeypatch.setattr(module, "MAX_VALUE_CHARACTERS", 3001)
    big = DOWNLOAD | {"matches": DOWNLOAD["matches"] * 40, "trainer": {"progress": [1.5] * 9000}}
    result = replaying(json.dumps(big, indent=indent), "--json")
    assert (lines_of(result), result.stderr) == (ANSWERS * 40, "")
    for padding in ({"note": "x" * 9000}, {"note": [1] * 9000}, dict.fromkeys(range(900))):
        result = replaying(json.dumps(RECORD | padding, indent=indent))
        assert "at most 3,001 characters" in one_line(result)


def test_a_records_own_keys_are_still_ignored(replaying):
    own = {"matches": [1], "record": "best", "data": {}, "table": 3, "cursor": 1}
    assert lines_of(replaying(json.dumps(own | RECORD), "--json")) == [EXPECTED]


@pytest.mark.parametrize("chosen", ["2", "01234567", " 0123456789ABCDEF"])
def test_one_match_is_chosen_by_number_or_id(replaying, chosen):
    assert lines_of(replaying(json.dumps(DOWNLOAD), "--match", chosen, "--json")) == ANSWERS[1:]


def test_choosing_a_match_that_is_not_there(replaying):
    assert "no match 3, among its 2" in one_line(replaying(json.dumps(DOWNLOAD), "--match", "3"))
    assert "not JSON" in one_line(replaying(json.dumps(DOWNLOAD)[:-200], "--match", "ffffffff"))
    assert replaying(LINE, "--match", "0").returncode == 2


def test_a_list_names_its_matches_and_the_one_at_fault(replaying):
    named = OTHER | {"players": [{"name": "Nino\x1b[2J"}, {"name": "Gio"}]}
    result = replaying(json.dumps([named, {"record": None}, RECORD | {"target": 0}]))
    assert result.stdout.startswith("Match 1, 0123456789abcdef, Nino[2J against Gio\n")
    assert "no record of match 2" in result.stderr
    assert "line 1, match 3, hand 0" in result.stderr


@pytest.mark.parametrize("first", ['{"variant": "three-card",', '{"variant": "three-card"'])
def test_a_first_line_that_is_cut_short_loses_no_other(replaying, first):
    result = replaying(f"{first}\n{LINE}\n{LINE}\n", "--json")
    assert lines_of(result)[1:] == [EXPECTED, EXPECTED]
    assert "line 1," in one_line(result)


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (INDENTED.replace(" ", "\u00a0"), "line 2, hand 0, move 0: This is not JSON, at column 1."),
        (INDENTED.replace(" ", "\u00a0"), "no-break space (U+00A0)"),
        (LINE.replace(", ", ",\u202f"), "narrow no-break space"),
        (LINE.replace("[", "[\u200b"), "invisible zero width space"),
        (re.sub('"(.*?)"', r"“\1”", LINE), "typographic quote “"),
        (LINE.replace('card",', "card”,"), "typographic quote ”"),
        (str(RECORD), "single quote"),
        (f"```json\n{INDENTED}\n```\n", "Markdown fence"),
        (f"Here it is:\n\n```\n{INDENTED}\n```\n", "Markdown fence"),
        (f"`{LINE}`", "backticks"),
        (INDENTED[:-2] + ",\n}", "comma before a closing bracket"),
        (LINE.replace('"]', '",]'), "comma before a closing bracket"),
        (f"// Our match\n{LINE}", "comment"),
        (INDENTED[:-2], "stops before its closing bracket"),
        ("[]", "There is no record in it."),
        (json.dumps(DOWNLOAD | {"matches": []}), "There is no record in it."),
        ('{"cursor": "1", "match": {"score": [1, 11]}}', "--records"),
        ('{"text": "{"}', "piece of a download"),
    ],
    ids=range(18),
)
def test_a_pasted_record_is_told_its_fault(replaying, pasted, cause):
    result = replaying(pasted)
    assert result.returncode == 1
    assert cause in result.stderr
