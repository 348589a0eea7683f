"""The ideas that puzzles share, and which one a best move shows."""

from enum import Enum

from bura_coach.engine.advising.reasons import ReasonCode
from bura_coach.trainer.puzzles.ranking import Choice
from bura_rules.cards import points_of
from bura_rules.moves import Verb
from bura_rules.stakes import chance_needed_to_accept
from bura_rules.variants import side_of
from bura_rules.view import View
from bura_words.text import Text

TEMPTING_CHANCE_OF_31 = 0.2


class Theme(Enum):
    LEAD_SEVERAL = "lead-several"
    LEAD_TRUMP = "lead-trump"
    SINGLE_LEAD = "single-lead"
    TAKE_THE_TRICK = "take-the-trick"
    LET_IT_GO = "let-it-go"
    WHAT_TO_THROW = "what-to-throw"
    FEED_PARTNER = "feed-partner"
    MALYUTKA = "malyutka"
    BURA = "bura"
    LAST_ROUND = "last-round"
    ENDGAME = "endgame"
    DECLARE = "declare"
    TOO_SOON = "too-soon"
    ACCEPT = "accept"
    FOLD = "fold"
    RAISE = "raise"
    HOLD_THE_CALL = "hold-the-call"
    THE_SCORE = "the-score"

    @property
    def title(self) -> Text:
        return Text(f"puzzles.themes.{self.value}.title")

    @property
    def description(self) -> Text:
        return Text(f"puzzles.themes.{self.value}.description")


def theme_of(view: View, choices: list[Choice]) -> Theme:
    """Given every legal move, the best first."""
    assert view.hand is not None
    best, hand = choices[0], view.hand
    verb, chances = best.move.verb, {each.move.verb: each.win_chance for each in choices}
    if hand.stakes.unanswered:
        return _theme_of_answer(best, chances[Verb.ACCEPT], hand.stakes.called)
    if Verb.RAISE in chances:
        return Theme.RAISE if verb is Verb.RAISE else Theme.HOLD_THE_CALL
    if verb in (Verb.BURA, Verb.DECLARE, Verb.MALYUTKA):
        return Theme[verb.name]
    if chances.get(Verb.DECLARE, 0) >= TEMPTING_CHANCE_OF_31:
        return Theme.TOO_SOON
    return _theme_of_cards(view, best, can_beat=Verb.BEAT in chances)


def _theme_of_answer(best: Choice, chance: float, called: int) -> Theme:
    verb = best.move.verb
    if verb is Verb.RAISE:
        return Theme.RAISE if best.reason.code is ReasonCode.WORTH_RAISING else Theme.THE_SCORE
    is_plain = (verb is Verb.ACCEPT) == (chance >= chance_needed_to_accept(called))
    return Theme[verb.name] if is_plain else Theme.THE_SCORE


def _theme_of_cards(view: View, best: Choice, can_beat: bool) -> Theme:
    assert view.hand is not None
    hand, (seat, verb, cards) = view.hand, best.move
    if verb is Verb.THROW and side_of(hand.trick.winner) == side_of(seat) and points_of(cards) > 4:
        return Theme.FEED_PARTNER
    if not hand.stock_size:
        return Theme.ENDGAME
    if hand.stock_size <= len(cards) * view.rules.variant.seats:
        return Theme.LAST_ROUND
    if verb is Verb.BEAT:
        return Theme.TAKE_THE_TRICK
    if verb is Verb.THROW:
        return Theme.LET_IT_GO if can_beat else Theme.WHAT_TO_THROW
    if len(cards) > 1:
        return Theme.LEAD_SEVERAL
    return Theme.LEAD_TRUMP if min(cards).suit is hand.trump_card.suit else Theme.SINGLE_LEAD
