"""bura replay"""

from bura_cli.files.reporting import report_on_records
from bura_cli.options.choices import JsonOption, RecordsArgument
from bura_rules.hand import Hand, HandEnd
from bura_rules.replay import Replay

_HOW_WON = {
    HandEnd.POINTS: "on points",
    HandEnd.BURA: "with a bura",
    HandEnd.DECLARED: "by declaring",
    HandEnd.MISDECLARED: "on a false declaration",
    HandEnd.FOLD: "on a fold",
}


def command(file: RecordsArgument, as_json: JsonOption = False) -> None:
    """Verifies the deals too, if the record has their seeds. Exits 1 if any record is bad."""
    report_on_records(file, as_json, lambda replayed: replayed, _show)


def _show(replayed: Replay) -> None:
    match, rules = replayed.match, replayed.match.rules
    print(f"{rules.variant.name} to {rules.target}{', with sukhoi' if rules.sukhoi else ''}")
    for number, hand in enumerate(replayed.hands, 1):
        print(f"  hand {number}: {_ending(hand)}, points {hand.points[0]}-{hand.points[1]}")
    score = f"{match.score[0]}-{match.score[1]}"
    if match.stop:
        by = "" if match.stop.seat is None else f" by seat {match.stop.seat}"
        print(f"The match was {match.stop.reason.value}{by}.")
    if match.winner is not None:
        print(f"Side {match.winner} wins the match. The score is {score}.")
    elif not match.stop:
        moves = ", ".join(sorted(map(str, match.legal_moves()))) or "none until the next deal"
        print(f"The score is {score}. Legal moves: {moves}.")
    if replayed.record.seeds:
        print(f"The deals are verified, for the hash {replayed.record.seeds.secret_hash.hex()}.")


def _ending(hand: Hand) -> str:
    if hand.outcome is None:
        return f"unfinished, at stake {hand.stakes.stake}"
    if hand.outcome.winner is None:
        return "a draw"
    return f"side {hand.outcome.winner} wins {hand.stakes.stake} {_HOW_WON[hand.outcome.end]}"
