"""--house and --target."""

import importlib
import inspect

import pytest

from bura_cli.main import COMMANDS
from bura_rules.house import HOUSE_RULES
from tests.cli.in_process import bura_in_this_process
from tests.cli.output import one_line


def test_every_command_that_takes_a_variant_takes_house_rules():
    commands = [
        importlib.import_module(f"bura_cli.commands.{name}").command
        for name in COMMANDS.keys() - {"admin"}
    ]
    flags = [inspect.signature(command).parameters for command in commands]
    assert {"house" in each for each in flags if "variant" in each} == {True}


def test_the_help_lists_every_house_rule():
    shown = bura_in_this_process("odds", "--help").stdout
    assert [name for name in HOUSE_RULES if f"{name}=" not in shown] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("odds --house jokers=true", "The house rules of three-card are molodka=false|true"),
        ("odds --house deck=52", "deck is 20 or 36"),
        ("play --partner word --house three_aces=true", "two-vs-two does not take three_aces"),
        ("play --join ABCDEF --house molodka=true", "The host chooses"),
    ],
)
def test_a_bad_choice_is_refused_in_one_line(arguments, words):
    assert words in one_line(bura_in_this_process(*arguments.split()))


def test_a_target_out_of_range_is_refused():
    assert "less than or equal to 21" in bura_in_this_process("play", "--target", 22).stderr
