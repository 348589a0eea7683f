"""What one player of a match would write down, as if it were played with real cards."""

from bura_rules.moves import Verb
from bura_rules.observed import Observed
from bura_rules.view import Viewer
from tests.support.games import random_positions


def histories(rules, seed, hands=None):
    """At each position of a random match: the positions of its hand so far, from the deal."""
    so_far = []
    for match in random_positions(rules, seed, hands):
        so_far = [*so_far, match] if match.hand.last_move else [match]
        yield so_far


def observed_by(seat, history):
    dealt, hand = history[0], history[-1].hand
    viewer = Viewer(seat)
    moves = [viewer.seen_play(each.hand.last_move, hand.rules.hides_throws) for each in history[1:]]
    assert all(move.cards for move in moves if move.verb in (Verb.BURA, Verb.MALYUTKA))
    return Observed(
        rules=dealt.rules,
        seat=seat,
        cards=hand.held[seat],
        trump_card=hand.trump_card,
        moves=tuple(moves),
        score=dealt.score,
        leader=None if moves else hand.deal.leader,
        crawford_played=dealt.crawford_played,
    )


def moves_text(observed):
    return "; ".join(map(str, observed.moves))


def cards_text(cards):
    return " ".join(map(repr, cards))
