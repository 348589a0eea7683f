"""One trick: who has laid what, and who is winning."""

from typing import NamedTuple

from bura_rules.cards import NO_CARDS, Cards
from bura_rules.moves import Move, Verb


class Trick(NamedTuple):
    plays: tuple[Move, ...] = ()
    """In order. Here a bura or a malyutka carries the cards that it put down."""
    winner: int = 0
    winning: Cards = NO_CARDS
    answers_due: int = 0
    taken_over: bool = False

    @property
    def cards(self) -> Cards:
        return NO_CARDS.union(*[play.cards for play in self.plays])

    def laid_by(self, seat: int) -> Cards:
        """What `seat` has in the trick already: it counts toward its answer to a malyutka."""
        if not self.taken_over:
            return NO_CARDS
        return NO_CARDS.union(*[play.cards for play in self.plays if play.seat == seat])

    def after(self, play: Move, seats: int) -> "Trick":
        plays = (*self.plays, play)
        if play.verb is Verb.THROW:  # It never wins, even if it could have covered.
            return Trick(plays, self.winner, self.winning, self.answers_due - 1, self.taken_over)
        if play.verb is Verb.BEAT:
            winning = play.cards | self.laid_by(play.seat)
            return Trick(plays, play.seat, winning, self.answers_due - 1, self.taken_over)
        return Trick(plays, play.seat, play.cards, seats - 1, play.verb is Verb.MALYUTKA)
