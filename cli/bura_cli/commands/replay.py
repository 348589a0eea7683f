"""bura replay"""

from bura_cli.files.reporting import report_on_records
from bura_cli.files.terms_output import house_note
from bura_cli.options.choices import JsonOption
from bura_cli.options.record_choice import MatchOption, RecordsArgument, match_chosen_by
from bura_rules.hand import Hand, HandEnd
from bura_rules.replay import Replay
from bura_rules.variants import BuraKind

_HOW_WON = {
    HandEnd.POINTS: "on points",
    HandEnd.DECLARED: "by declaring",
    HandEnd.MISDECLARED: "on a false declaration",
    HandEnd.FOLD: "on a fold",
}
_WITH_BURA = {
    BuraKind.TRUMPS: "with a bura",
    BuraKind.MOLODKA: "with a molodka",
    BuraKind.THREE_ACES: "with three aces",
}


def command(file: RecordsArgument, match: MatchOption = None, as_json: JsonOption = False) -> None:
    """Verifies the deals too, if the record has their seeds. Exits 1 if any record is bad."""
    report_on_records(file, match_chosen_by(match), as_json, lambda replayed: replayed, _show)


def _show(replayed: Replay) -> None:
    match, rules = replayed.match, replayed.match.rules
    extras = ", with sukhoi" * rules.sukhoi + house_note(rules.house)
    print(f"{rules.variant.name} to {rules.target}{extras}")
    for number, hand in enumerate(replayed.hands, 1):
        name = f"hand {number}" + " (Crawford)" * hand.is_crawford
        print(f"  {name}: {_ending(hand)}, points {hand.points[0]}-{hand.points[1]}")
    score = f"{match.score[0]}-{match.score[1]}"
    if match.stop:
        by = "" if match.stop.seat is None else f" by seat {match.stop.seat}"
        print(f"The match was {match.stop.reason.value}{by}.")
    if match.winner is not None:
        print(f"Side {match.winner} wins the match. The score is {score}.")
    elif not match.stop:
        moves = ", ".join(sorted(map(str, match.legal_moves()))) or "none until the next deal"
        print(f"The score is {score}. Legal moves: {moves}.")
    seeds, practice = replayed.record.seeds, replayed.record.practice
    if practice:
        hands = "hand 1" if practice.set_hands == 1 else f"hands 1 to {practice.set_hands}"
        print(f"This was practice: the cards of {hands} were set, and cannot be verified.")
    if seeds and replayed.record.seeds_of(len(replayed.hands)):
        deals = "later deals" if practice else "deals"
        print(f"The {deals} are verified, for the hash {seeds.secret_hash.hex()}.")


def _ending(hand: Hand) -> str:
    if hand.outcome is None:
        return f"unfinished, at stake {hand.stakes.stake}"
    if hand.outcome.winner is None:
        return "a draw"
    how = _HOW_WON.get(hand.outcome.end) or _with_bura(hand)
    return f"side {hand.outcome.winner} wins {hand.stakes.stake} {how}"


def _with_bura(hand: Hand) -> str:
    kind = hand.last_move and hand.rules.bura_kind(hand.last_move.cards, hand.trump_card.suit)
    assert kind
    return _WITH_BURA[kind]
