"""The terms that an environment's games are played on."""

from collections.abc import Mapping

from bura_rules.house import House
from bura_rules.record_fields import Fields, read_rules
from bura_rules.variants import Rules

HouseChoices = Mapping[str, object] | House | None
"""As a record holds them, such as {"molodka": True, "draw": "taker-last"}."""


def rules_of(variant: str, house: HouseChoices, raises: bool, target: int, sukhoi: bool) -> Rules:
    """Raises `Malformed`, a `ValueError` that names the term at fault."""
    terms: dict[str, object] = {
        "variant": variant,
        "raises": raises,
        "target": target,
        "sukhoi": sukhoi,
    }
    if isinstance(house, House):
        terms["house"] = house.as_json()
    elif house is not None:
        terms["house"] = dict(house) if isinstance(house, Mapping) else house
    return read_rules(Fields(terms, "The environment"))
