"""Why a move is against the rules, for someone who is learning them."""

from bura_rules.cards import pretty
from bura_rules.errors import Offence
from bura_rules.match import Match
from bura_rules.moves import Move
from bura_words.text import Text


def explain(offence: Offence, match: Match, move: Move) -> Text:
    assert match.hand is not None
    trick = match.hand.trick
    if offence is Offence.WRONG_CARD_COUNT and not trick.plays:
        return Text("coach.brokenRules.EMPTY_LEAD")
    laid = trick.laid_by(move.seat)
    return Text(
        f"coach.brokenRules.{offence.name}",
        cards=pretty(move.cards | laid),
        winning=pretty(trick.winning),
        trump=match.hand.trump_card.suit.symbol,
        size=len(trick.winning) - len(laid),
    )
