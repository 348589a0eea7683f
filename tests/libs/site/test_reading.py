"""What a sound site folder gives."""

import codecs
import json

import pytest

from bura_site.config import ACCENT, FELT
from bura_site.site import Site, read_site


def facts_of(site):
    pictures = site.logo.tobytes(), site.card_back.tobytes()
    return site.config, site.pages, site.own_words, site.terms_version, pictures


@pytest.mark.parametrize(
    ("mark", "encoding", "ending"),
    [
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (b"", "utf-8", "\r"),
    ],
)
def test_files_saved_on_other_systems_read_the_same(folder, mark, encoding, ending):
    before = facts_of(read_site(folder))
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_file():
            path.write_bytes(mark + path.read_text().replace("\n", ending).encode(encoding))
        path.rename(path.with_name(path.name.upper()))
    (folder / "Thumbs.db").touch()
    assert facts_of(read_site(folder)) == before


def test_a_config_maps_folder_reads_the_same(folder, tmp_path):
    before = facts_of(read_site(folder))
    (folder / "words/en.json").rename(folder / "words.en.json")
    (folder / "words").rmdir()
    (mounted := tmp_path / "mounted").mkdir()
    (mounted / "..data").symlink_to(folder)
    for path in folder.iterdir():
        (mounted / path.name).symlink_to(f"..data/{path.name}")
    assert facts_of(read_site(mounted)) == before


def test_an_empty_folder_is_bura_as_it_comes(tmp_path):
    site = read_site(tmp_path)
    assert site == Site()
    assert (site.name("ka"), site.terms_version) == ("ბურა", None)
    assert site.languages == ["en", "ka", "ru"]


def test_our_own_colours_pass_our_check(tmp_path):
    (tmp_path / "site.toml").write_text(f'[colours]\nfelt = "{FELT}"\naccent = "{ACCENT}"')
    shades = read_site(tmp_path).config.colours.shades
    assert (shades["--felt"], shades["--gold"]) == (FELT, ACCENT)


def test_markdown_cannot_run_script_or_set_styles(folder):
    (folder / "about.en.md").write_text(
        "# A *b* <i>\n\n<script>alert(1)</script>\n\n[x](javascript:alert(1))\n\n"
        "| a |\n|--:|\n| 1 |"
    )
    title, html = read_site(folder).pages["about"]["en"]
    assert title == "A b <i>"
    assert "&lt;script&gt;" in html
    assert '<td class="right">' in html
    assert not any(each in html for each in ("<script", "<i>", "href", "style"))


def test_the_terms_version_follows_their_wording_unless_it_is_named(folder):
    terms = folder / "terms.en.md"
    first = read_site(folder).terms_version
    terms.write_text(terms.read_text().replace("your own", "your\nown"))
    assert read_site(folder).terms_version == first
    terms.write_text(terms.read_text() + "No cheating.")
    assert read_site(folder).terms_version != first
    (folder / "site.toml").write_text('terms_version = "2027-01"')
    assert read_site(folder).terms_version == "2027-01"


def test_a_language_has_its_own_texts_then_its_parents_and_then_english(folder):
    (folder / "words/ru_kz.json").write_text(
        json.dumps({"pages": {"languageName": "Русский (KZ)"}})
    )
    (folder / "words/de.json").write_text(json.dumps({"pages.languageName": "Deutsch"}))
    (folder / "site.toml").write_text('name = { en = "Club", RU = "Клуб" }')
    site = read_site(folder)
    assert site.languages == ["en", "ka", "ru", "de", "ru-KZ"]
    assert site.say("site.language", "ru-KZ") == "Язык"
    assert site.say("pages.titles.how", "de") == "How to play"
    assert (site.name("ru-KZ"), site.name("de")) == ("Клуб", "Club")
