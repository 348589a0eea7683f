import csv
import json

from bura_site.site import read_site
from bura_words.catalogues import read_catalogues
from tests.support.processes import bura


def test_a_starter_is_sound_and_is_never_written_over(tmp_path):
    assert bura("site", "init", tmp_path).returncode == 0
    assert "Name: My Bura club\n" in bura("site", "check", tmp_path).stdout
    (tmp_path / "site.toml").write_text("\nname = 1")
    assert "is not empty" in bura("site", "init", tmp_path).stderr
    checked = bura("site", "check", tmp_path)
    assert checked.returncode == 1
    assert checked.stderr == f"{tmp_path}/site.toml:2: name: it should be text, in quotes\n"


def test_a_reviewer_gets_each_text_with_its_english_and_its_place(tmp_path):
    (words := tmp_path / "site/words").mkdir(parents=True)
    (words / "ru.json").write_text('{"pages.titles.learn": "Школа"}')
    sheet = tmp_path / "ru.csv"
    bura("site", "words", "RU", "--site-dir", words.parent, "--output", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading == ["id", "where", "English", "ru"]
    assert ["pages.titles.learn", "The top bar's menu", "Learn", "Школа"] in rows
    assert [row[0] for row in rows] == list(read_catalogues()["en"])


def test_a_shipped_language_is_sound_as_a_hosts_own(tmp_path):
    exported = bura("site", "words", "ru", "--format", "json").stdout
    (tmp_path / "words.be.json").write_text(exported)
    assert read_site(tmp_path).catalogues["be"] == json.loads(exported) == read_catalogues()["ru"]
