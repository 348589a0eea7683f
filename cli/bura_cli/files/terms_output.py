"""A match's terms in words, for the commands that run without a client."""

from bura_rules.house import House


def house_note(house: House) -> str:
    """To follow the variant. Empty for the standard game."""
    chosen = [name + f"={value}" * (value is not True) for name, value in house.as_json().items()]
    return f" (house rules: {', '.join(chosen)})" if chosen else ""
