"""Which names count as the same, and which show nothing."""

import asyncio

import pytest

from bura_players.accounts.names import (
    clean_guest_name,
    clean_registered_name,
    sign_in_form,
    skeleton_of,
)
from bura_serving.language.word_list import WordList
from bura_serving.refusals import Refused
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import refused

LOOK_ALIKES = [
    ("Tamar", "Tamar\u17b4"),
    ("Tamar", "Ta\u180bmar\U000e0100"),
    ("Tamar", "\u13a2amar"),  # A Cherokee letter.
    ("Tamar", "Tarnar"),
    ("Nino", "Nin\u0585"),  # An Armenian one.
    ("Dato", "\ua4d3at\u10ff"),  # Lisu, and an old Georgian letter.
    ("Maya", "Maყa"),
    ("José", "J\u043es\u0435\u0301"),
    ("\u0639\u0644\u0649", "\u0639\u0644\u06cc"),  # Arabic's last letter, and Persian's.
]


@pytest.mark.parametrize(
    "names",
    [
        ["ნინო", "ᲜᲘᲜᲝ", "ნი ნო", "ნი\u200dნო", "ႬႨႬႭ"],
        ["Tamar", "TAMAR", "ta_mar.", "Ｔａｍａｒ", "Таmаr", "Tamar\ufe0f"],
        ["Ilo", "1L0", "llo"],
        ["José", "Jose\u0301"],
    ],
)
def test_a_name_signs_in_however_it_is_typed(names):
    assert len({sign_in_form(clean_registered_name(name)) for name in names}) == 1


@pytest.mark.parametrize(("name", "look_alike"), LOOK_ALIKES)
def test_look_alikes_have_one_skeleton(name, look_alike):
    assert skeleton_of(clean_registered_name(look_alike)) == skeleton_of(name)


@pytest.mark.parametrize("form_of", [sign_in_form, skeleton_of])
def test_different_names_stay_different(form_of):
    names = ["ნინო", "ნინა", "Nino", "Nina", "Nino 2", "José", "Jose", "李明"]
    names += [2 * letter for letter in "აბგდევზთიკლმნოპჟრსტუფქღყშჩცძწჭხჯჰ"]
    assert len({form_of(clean_registered_name(name)) for name in names}) == len(names)


@pytest.mark.parametrize("name", ["A\u17b4", "\u0301\u0302", "Cornputer", "Guest\u17b5"])
def test_unseen_characters_make_no_name_long_enough_or_unreserved(name):
    with pytest.raises(Refused):
        clean_registered_name(name)


@pytest.mark.parametrize("name", ["", "\u17b4", "\u3164 \u3164", "\u200d", "\u2800", "\u0301"])
def test_a_guest_whose_name_shows_nothing_is_called_guest(name):
    assert clean_guest_name(name, WordList()) == "Guest"


@pytest.mark.parametrize("name", ["ნ", "?", "\U0001f469\u200d\U0001f680"])
def test_a_guest_keeps_any_name_that_shows(name):
    assert clean_guest_name(name, WordList()) == name


async def test_a_look_alike_is_taken_until_the_account_goes(services, guests):
    owner, other = await guests(services, 2)
    await owner.register(name := unique_name("Tamar"), PASSWORD)
    with refused("NAME_TAKEN"):
        await other.register(f"{name}\u17b4", PASSWORD)
    await owner.delete_account(PASSWORD)
    assert (await other.register(f"{name}\u17b4", PASSWORD)).name == f"{name}\u17b4"


@pytest.mark.database
async def test_of_two_who_want_look_alikes_one_gets_its_name(services, guests):
    clients, name = await guests(services, 2), unique_name("Tamar")
    names = [name, name.replace("m", "rn")]
    asked = [client.register(each, PASSWORD) for client, each in zip(clients, names, strict=True)]
    outcomes = await asyncio.gather(*asked, return_exceptions=True)
    assert sorted(getattr(each, "reason", "") for each in outcomes) == ["", "NAME_TAKEN"]
