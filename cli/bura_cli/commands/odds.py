"""bura odds"""

import json
from typing import Annotated

import typer

from bura_cli.failure import Failure
from bura_cli.options.choices import JsonOption, VariantName, VariantOption
from bura_cli.options.house_flag import HouseOption, read_house
from bura_coach.engine.odds import odds_for, usual_odds
from bura_rules.errors import RulesError
from bura_rules.notation import parse_card
from bura_rules.seen_notation import parse_cards
from bura_rules.variants import VARIANTS, Rules


def command(
    variant: VariantOption = VariantName.THREE_CARD,
    house: HouseOption = None,
    hand: Annotated[str, typer.Option(help='Your whole hand, such as "AS KS QH".')] = "",
    trump: Annotated[str, typer.Option(help="The face-up card. Needed with a hand.")] = "",
    lead: Annotated[str, typer.Option(help="Cards of that hand. Default: every lead.")] = "",
    as_json: JsonOption = False,
) -> None:
    """With no hand, it takes you to hold no trump and no other card of the suit that you lead."""
    if (hand or trump or lead) and not (hand and trump):
        raise Failure("Give both --hand and --trump, or neither for the usual table.")
    try:
        game = Rules(VARIANTS[variant.value], house=read_house(variant, house)).amended_variant
        odds = (
            odds_for(game, parse_cards(hand), parse_card(trump), parse_cards(lead))
            if hand
            else usual_odds(game)
        )
    except RulesError as error:
        raise Failure(str(error)) from None
    if as_json:
        print(json.dumps(odds._asdict()))
        return
    print(f"Of the {odds.total:,} hands that one opponent may hold, this many can cover the lead:")
    width = max(map(len, odds.beaten))
    for cards, beaten in odds.beaten.items():
        print(f"  {cards:{width}}  {beaten:7,}  {beaten / odds.total:6.1%}")
