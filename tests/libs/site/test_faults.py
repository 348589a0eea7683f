"""Each fault of a site folder is told with its file and its line."""

import io

import pytest
from PIL import Image

from bura_site.faults import BadSite
from bura_site.site import read_site

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">\n%s\n</svg>'
COUNT = "{count, plural, one {# карта} other {# карт}}"


def png(width, height):
    Image.new("1", (width, height), 1).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def faults_in(folder):
    with pytest.raises(BadSite) as raised:
        read_site(folder)
    return str(raised.value).replace(f"{folder}/", "").splitlines()


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("site.toml", "\nname = “Club”", ":2: this is not TOML"),
        ("site.toml", '\n\nname = "Club', ":3: this is not TOML"),
        ("site.toml", '# name\nnmae = "Club"', ":2: nmae is not a setting. Is it name?"),
        ("site.toml", "[colors]", ":1: colors is not a setting. Is it colours?"),
        ("site.toml", '[match]\nname = "x"', ":2: match.name is not a setting. Move name above"),
        ("site.toml", 'felt = "navy"', ":1: felt is not a setting. Move felt under [colours]"),
        ("site.toml", f'name = "{"x" * 31}"', ":1: name: it should have at most 30"),
        ("site.toml", "name = 7", ":1: name: it should be text"),
        ("site.toml", '[name]\nen = "a"\nde = "b"', ":3: name.de: there are no words in 'de'"),
        ("site.toml", 'contact = "javascript:alert(1)"', ":1: contact: 'javascript:alert(1)' is"),
        ("site.toml", 'address = "example.com"', ":1: address: 'example.com' is not an address"),
        ("site.toml", 'languages = ["ka"]\nlanguage = "en"', ":2: language: en is not among"),
        ("site.toml", '[colours]\nfelt = "#7fbf7f"', ":2: colours.felt: #7fbf7f would be unread"),
        ("site.toml", '[colours]\naccent = "navy"', ":2: colours.accent: #000080 would be unread"),
        ("site.toml", '\n[colours]\naccent = "#aa9a8a"', ":2: colours: #aa9a8a would be unread"),
        (
            "site.toml",
            '[colours]\nfelt = "red;}*{top:0"',
            ":2: colours.felt: 'red;}*{top:0' is not",
        ),
        ("site.toml", '[colours]\nfelt = "#00000080"', ":2: colours.felt: '#00000080' is partly"),
        ("site.toml", "[match]\ntarget = 22", ":2: match.target: it should be less"),
        ("site.toml", "[match]\ntarget = 7\nsukhoi = true", ":3: match.sukhoi: it needs a target"),
        ("site.toml", '[match]\nvariant = "six"', ":2: match.variant: 'six' is not one of"),
        ("site.toml", '[match]\n\nhouse = [\n"deck=9",\n]', ":3: match.house: The house rule deck"),
        ("site.toml", '\nname = "Бура"'.encode("cp1251"), ":2: this is not UTF-8"),
        ("site.toml", "#" * 16_001, ": it is larger than 16 KB"),
        ("words/en.json", '{\n"pages.menu": "a"\n"b"}', ":3: this is not JSON"),
        (
            "words/en.json",
            '{"pages.menu": "a\\ud83d"}',
            ":1: pages.menu has '\\ud83d', which cannot",
        ),
        ("words/en.json", "\n", ": the file is empty"),
        ("words/en.json", "[]", ":1: it should be an object"),
        ("words/en.json", "[" * 9999, ":1: it should be an object"),
        (
            "words/en.json",
            '{"pages": {\n"next": "\\":",\n"mneu": "a"}}',
            ":3: pages.mneu is not one",
        ),
        (
            "words/en.json",
            '{"pages.menu": "a",\n"pages": {"menu": "b"}}',
            ":2: pages.menu is there",
        ),
        ("words/en.json", '{\n"pages.menu": 3}', ":2: pages.menu should be text"),
        ("words/en.json", '{\n"pages.menu": "{x}"}', ":2: pages.menu has {x}, which English"),
        ("words/en.json", '{"pages.pageFailed": "{error, number}"}', ":1: pages.pageFailed has a"),
        ("words/en.json", '{"game.cardCount": "{count, spellout}"}', ":1: game.cardCount has {co"),
        (
            "words/ru.json",
            f'{{"game.cardCount": "{COUNT}"}}',
            ":1: game.cardCount lacks the plural",
        ),
        ("words/de.json", '{"pages.menu": "Menü"}', ":1: a new language needs its own name"),
        ("words/german.json", "{}", ": 'german' is not a language's tag"),
        ("terms.en.md", "\n\nNo title.", ":3: a page starts with its title"),
        ("terms.en.md", "# Terms\n\nOne\n![two](a.png)", ":4: a page cannot show a picture"),
        ("terms.de.md", "# AGB", ": there are no words in de"),
        ("terms.md", "# Terms", ": a page's name must give its language, as in terms.en.md"),
        ("console.en.md", "# Ours", ": Bura itself uses /console"),
        ("logo.jpg", "", ": a site folder holds only"),
        ("logo.svg", SVG % "<g>", ":3: this is not SVG"),
        ("logo.svg", SVG % "<text>Club</text>", ":2: the server has no fonts"),
        ("logo.svg", SVG % '<image href="other.png"/>', ":2: it uses another file"),
        ("logo.svg", SVG % "", ": the picture is blank"),
        ("logo.png", png(64, 64)[:50], ": this is not a whole PNG"),
        ("logo.png", png(4097, 500), ": the picture is more than 4,096 pixels"),
        ("logo.png", png(900, 1), ": one side of the picture is more than 10 times"),
    ],
    ids=lambda value: ascii(value)[1:30],
)
def test_a_fault_names_its_file_and_line(tmp_path, name, content, fault):
    (tmp_path / "words").mkdir()
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (told,) = faults_in(tmp_path)
    assert told.startswith(name + fault)


def test_the_faults_of_every_file_are_told_at_once(folder):
    (folder / "site.toml").write_text("name = 1\ncontact = 2")
    (folder / "terms.en.md").write_text("")
    (folder / "logo.png").write_bytes(png(64, 64))
    assert [each.partition(": ")[0] for each in faults_in(folder)] == [
        "logo.svg",
        "site.toml:1",
        "site.toml:2",
        "terms.en.md:1",
    ]
