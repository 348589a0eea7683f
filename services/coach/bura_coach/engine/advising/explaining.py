"""Finding the reason for a move."""

from bura_coach.engine.advising.reasons import Reason, ReasonCode
from bura_coach.engine.evaluating.equity import Equity
from bura_coach.engine.evaluating.evaluation import short_of_certain
from bura_coach.engine.evaluating.proofs import Certainty, Estimate, decided, reaches, unseen_cards
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.playouts import can_cover, chance_of_cover
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.playing.staking import RULE_OF_THUMB, settles_match
from bura_rules.cards import Cards, points_of
from bura_rules.moves import Move, Verb
from bura_rules.stakes import chance_needed_to_accept
from bura_rules.variants import TARGET_RANGE, side_of

_BY_RESULT = {
    Certainty.PROVED: (
        ReasonCode.ENDS_IN_A_LOSS,
        ReasonCode.ENDS_IN_A_DRAW,
        ReasonCode.ENDS_IN_A_WIN,
    ),
    Certainty.PROVED_WITH_BEST_PLAY: (
        ReasonCode.CERTAIN_LOSS,
        ReasonCode.CERTAIN_DRAW,
        ReasonCode.CERTAIN_WIN,
    ),
}
_REACHED = (
    (ReasonCode.TRICK_DECIDES_AGAINST_US, ReasonCode.TRICK_DECIDES_FOR_US),
    (ReasonCode.TRICK_MAKES_THEIR_31, ReasonCode.TRICK_MAKES_OUR_31),
)
_DECIDED = (
    (ReasonCode.DECIDED_AGAINST_US, ReasonCode.DECIDED_AGAINST_US_BUT_FOR_BURA),
    (ReasonCode.DECIDED_FOR_US, ReasonCode.DECIDED_FOR_US_BUT_FOR_BURA),
)


def reason_for_raise(info_set: InfoSet, chance: float, is_best: bool) -> Reason:
    view, called = info_set.view, info_set.hand.stakes.called
    if settles_match(view, info_set.side, called):
        return Reason(ReasonCode.RAISE_GAINS_NOTHING, chance)
    if is_best and settles_match(view, 1 - info_set.side, called):
        return Reason(ReasonCode.FREE_RAISE, chance)
    gains_if_accepted = Equity(view).gain_from_one_more(chance) > 0
    if chance < 0.5 and is_best:
        code = ReasonCode.RAISE_FOR_THE_SCORE if gains_if_accepted else ReasonCode.BLUFF
    elif chance < 0.5:
        code = ReasonCode.TOO_WEAK_TO_RAISE
    elif is_best:
        code = ReasonCode.WORTH_RAISING
    elif not gains_if_accepted or (chance >= RULE_OF_THUMB and _is_near_the_end(info_set)):
        code = ReasonCode.RAISE_RISKS_THE_LEAD
    else:
        code = ReasonCode.TOO_SOON_TO_RAISE
    return Reason(code, chance)


def reason_for_answer(info_set: InfoSet, chance: float, threshold: float) -> Reason:
    if settles_match(info_set.view, 1 - info_set.side, info_set.hand.stakes.stake):
        return Reason(ReasonCode.FOLD_LOSES_MATCH, chance)
    accepts = chance >= threshold
    code = ReasonCode.ABOVE_THRESHOLD if accepts else ReasonCode.BELOW_THRESHOLD
    plain = chance_needed_to_accept(info_set.hand.stakes.called)
    if accepts != (chance >= plain) and accepts != (chance >= _level_threshold(info_set)):
        code = ReasonCode.ACCEPT_FOR_THE_SCORE if accepts else ReasonCode.FOLD_FOR_THE_SCORE
    return Reason(code, chance, threshold=threshold)


def reason_for_play(info_set: InfoSet, move: Move, found: Estimate, beliefs: Beliefs) -> Reason:
    if move.verb is Verb.BURA:
        return Reason(ReasonCode.WINS_AT_ONCE)
    if move.verb is Verb.DECLARE:
        return _reason_for_declaring(info_set, found)
    points = decided(info_set)
    # A bura that is on its way is the point, however the points stand.
    if points and abs(found.win_chance - points.is_ours) < 0.5:
        is_open = points.bura_can_change_it and found.certainty is not Certainty.PROVED
        return Reason(_DECIDED[points.is_ours][is_open], points=points.points)
    hand, variant = info_set.hand, info_set.view.rules.variant
    if found.certainty is not Certainty.ESTIMATED:
        return _reason_for_proof(info_set, move, found, beliefs)

    laid = hand.cards if move.verb is Verb.MALYUTKA else move.cards
    whole = laid.union(*(play.cards for play in hand.trick.plays if play.seat == move.seat))
    empties_stock = 0 < hand.stock_size <= len(whole) * variant.seats
    is_answer = move.verb in (Verb.BEAT, Verb.THROW)
    answers_due = info_set.state[s.ANSWERS_DUE] - 1 if is_answer else variant.seats - 1
    to_answer = variant.clockwise_from(move.seat)[1 : answers_due + 1]
    if move.verb is Verb.THROW:
        return _reason_for_throw(info_set, laid, to_answer, empties_stock, beliefs)
    if not to_answer:
        taken = points_of(laid) + sum(points_of(play.cards) for play in hand.trick.plays)
        trumps = sum(card.suit is hand.trump_card.suit for card in laid)
        code = ReasonCode.TAKES_TRICK_WITH_TRUMPS if trumps else ReasonCode.TAKES_TRICK
        return Reason(code, points=taken, trumps=trumps)
    code = ReasonCode.EMPTIES_STOCK if empties_stock else ReasonCode.BEATEN_SOMETIMES
    return Reason(code, _chance_of_cover(info_set, beliefs, to_answer[::2], whole))


def _level_threshold(info_set: InfoSet) -> float:
    """The chance needed to accept this call at the start of a long match."""
    view = info_set.view
    rules = view.rules._replace(target=TARGET_RANGE[-1], sukhoi=False)
    return Equity(view._replace(rules=rules, score=(0, 0))).of_call(0).threshold


def _is_near_the_end(info_set: InfoSet) -> bool:
    view, called = info_set.view, info_set.hand.stakes.called
    is_ahead = view.score[info_set.side] > view.score[1 - info_set.side]
    return is_ahead and settles_match(view, info_set.side, called + 1)


def _reason_for_proof(info_set: InfoSet, move: Move, found: Estimate, beliefs: Beliefs) -> Reason:
    if reached := reaches(info_set, info_set.suits.number_of(move, info_set.hand.cards)):
        codes = _REACHED[found.certainty is not Certainty.PROVED]
        return Reason(codes[reached.is_ours], points=reached.points)
    if move.verb is Verb.THROW and found.win_chance == 1 and info_set.hand.stock_size:
        thrown = _reason_for_throw(info_set, move.cards, [], True, beliefs)
        if thrown.code is ReasonCode.DRAWS_FOR_BURA:
            return thrown
    return Reason(_BY_RESULT[found.certainty][round(found.win_chance * 2)])


def _reason_for_declaring(info_set: InfoSet, found: Estimate) -> Reason:
    if found.certainty is Certainty.ESTIMATED:
        return Reason(ReasonCode.CHANCE_OF_31, found.win_chance)
    if found.win_chance:
        return Reason(ReasonCode.CERTAIN_31, 1, info_set.prior.least_points)
    return Reason(ReasonCode.CANNOT_HOLD_31, 0, info_set.prior.most_points)


def _reason_for_throw(
    info_set: InfoSet, laid: Cards, to_answer: list[int], empties_stock: bool, beliefs: Beliefs
) -> Reason:
    hand, rules = info_set.hand, info_set.view.rules
    draws_last = rules.drawing_order(hand.trick.winner)[-1] == info_set.seat
    if empties_stock and draws_last and not to_answer:
        kept = hand.cards - laid
        if rules.bura_kind(kept | {hand.trump_card}, hand.trump_card.suit):
            trumps = sum(card.suit is hand.trump_card.suit for card in kept)
            if trumps == len(kept):
                return Reason(ReasonCode.DRAWS_FOR_BURA, trumps=trumps)
        return Reason(ReasonCode.DRAWS_FACE_UP_TRUMP)
    if side_of(hand.trick.winner) == info_set.side:
        return Reason(ReasonCode.FEEDS_PARTNER, points=points_of(laid))
    if partner := to_answer[1::2]:
        chance = _chance_of_cover(info_set, beliefs, partner, hand.trick.winning)
        if chance:
            return Reason(ReasonCode.PARTNER_MAY_TAKE, chance, points_of(laid))
    return Reason(ReasonCode.GIVES_AWAY, points=points_of(laid))


def _chance_of_cover(info_set: InfoSet, beliefs: Beliefs, seats: list[int], target: Cards) -> float:
    hand, bits_of = info_set.hand, info_set.suits.bits_of
    in_trick = [play.cards for play in hand.trick.plays if play.seat in seats]
    under_stock = {hand.trump_card} if hand.stock_size else set()
    may_be_held = unseen_cards(info_set).union(*in_trick) - under_stock
    if not can_cover(bits_of(may_be_held), bits_of(target)):
        return 0
    mask = sum(1 << seat for seat in seats)
    return short_of_certain(chance_of_cover(beliefs.deals, beliefs.weights, mask, bits_of(target)))
