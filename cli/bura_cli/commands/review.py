"""bura review"""

from textwrap import fill

from rich.console import Console
from rich.progress import track

from bura_cli.coach_loading import warn_if_compiling
from bura_cli.files.reporting import report_on_records
from bura_cli.options.choices import JsonOption
from bura_cli.options.record_choice import MatchOption, RecordsArgument, match_chosen_by
from bura_coach.engine.advising.reasons import percent
from bura_coach.engine.comparing.wording import chances_text_of, text_of
from bura_coach.engine.reviewing.judging import Decision, judge, turns_of
from bura_coach.engine.reviewing.review import Review, summarise
from bura_coach.engine.reviewing.verdicts import Verdict
from bura_rules.moves import STAKE_VERBS
from bura_rules.replay import Replay
from bura_rules.variants import side_of
from bura_words.catalogues import ENGLISH

_GRAPH_WIDTH, _GRAPH_ROWS = 72, 8
_TEXT_WIDTH, _INDENT = 100, "    "
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def command(file: RecordsArgument, match: MatchOption = None, as_json: JsonOption = False) -> None:
    """Each move is judged on what its player could know. Moves that the server made are skipped."""
    warn_if_compiling()
    report_on_records(file, match_chosen_by(match), as_json, _review, _show)


def _review(replayed: Replay) -> Review:
    console = Console(stderr=True)
    turns = list(turns_of(replayed.record))
    progress = track(
        turns, "Reviewing", console=console, transient=True, disable=not console.is_terminal
    )
    return summarise(replayed, [judge(turn) for turn in progress])


def _show(review: Review) -> None:
    if review.decisions:
        print("Side 0's chance to win the match, as each mover could judge it:")
        print(*_graph(review.decisions), "", sep="\n")
    for decision in review.decisions:
        for verdict in decision.verdicts.given:
            if verdict.label:
                print(*_mistake(decision, verdict), sep="\n")
    print("\nseat  choices  inaccuracies  mistakes  blunders  given away a choice")
    for seat in review.seats:
        print(
            f"{seat.seat:4}  {seat.decisions:7}  {seat.inaccuracies:12}  {seat.mistakes:8}  "
            f"{seat.blunders:8}  {seat.given_away / max(seat.decisions, 1):9.1%} of a hand"
        )
    side = review.sides[0]
    print(
        f"\nIn hands won above an even share, side 0 stands at {side.result:+.2f}: "
        f"{side.skill:+.2f} by skill and {side.luck:+.2f} by luck."
    )


def _mistake(decision: Decision, verdict: Verdict) -> list[str]:
    assert verdict.label is not None
    turn, cost, comparison = decision.turn, verdict.cost, decision.comparisons[verdict]
    what = f"gave away {percent(cost.given_away)} of the chance to win the {cost.measure}"
    if cost.is_of_match and turn.move.verb not in STAKE_VERBS:
        what = f"not raising {what}"
    if verdict.is_impossible_declaration:
        what = str(decision.played_reason)
    told = text_of(comparison, ENGLISH), chances_text_of(comparison.gap, ENGLISH)
    return [
        f"Hand {turn.hand}, move {turn.number}: {turn.move} ({verdict.label.name.lower()}: {what})",
        *(
            fill(each, _TEXT_WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT)
            for each in told
        ),
    ]


def _graph(decisions: list[Decision]) -> list[str]:
    width = min(_GRAPH_WIDTH, len(decisions))
    columns = [
        decisions[n * len(decisions) // width : (n + 1) * len(decisions) // width]
        for n in range(width)
    ]
    heights = [
        sum(abs(side_of(d.turn.move.seat) - d.match_chance) for d in column) / len(column)
        for column in columns
    ]
    labels = {_GRAPH_ROWS - 1: "100%", _GRAPH_ROWS // 2 - 1: "50%", 0: "0%"}
    rows = [
        f"{labels.get(row, ''):>4} │"
        + "".join(_EIGHTHS[max(0, min(8, round((h * _GRAPH_ROWS - row) * 8)))] for h in heights)
        for row in reversed(range(_GRAPH_ROWS))
    ]
    hands, last = "", 0
    for place, column in enumerate(columns):
        if column[-1].turn.hand != last and len(hands) <= place:
            last = column[-1].turn.hand
            hands = f"{hands:{place}}{last} "
    return [*rows, f"hand  {hands}"]
