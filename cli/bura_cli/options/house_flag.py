"""--house, whose help and checks come from the list of house rules."""

from typing import Annotated

import typer

from bura_cli.failure import Failure
from bura_cli.options.choices import VariantName
from bura_rules.errors import Malformed
from bura_rules.house import HOUSE_RULES, House, HouseRule, parse_house, text_of
from bura_rules.variants import VARIANTS


def _help_of(rule: HouseRule) -> str:
    changes = "|".join(text_of(value) for value in rule.values if value != rule.default)
    where = f" ({', '.join(rule.about.only_in)})" if rule.about.only_in else ""
    return f"{rule.name}={changes}{where}: {rule.description}"


HouseOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE",
        help="\n\n".join(
            ["A house rule. Repeat it for more.", *map(_help_of, HOUSE_RULES.values())]
        ),
    ),
]


def read_house(variant: VariantName, texts: list[str] | None) -> House:
    try:
        return parse_house(VARIANTS[variant.value], texts or ())
    except Malformed as error:
        raise Failure(str(error)) from None
