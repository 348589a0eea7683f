"""bura review"""

from rich.console import Console
from rich.progress import track

from bura_cli.coach_loading import warn_if_compiling
from bura_cli.files.reporting import report_on_records
from bura_cli.options.choices import JsonOption, RecordsArgument
from bura_coach.engine.reviewing.judging import Decision, judge, turns_of
from bura_coach.engine.reviewing.review import Review, summarise
from bura_rules.replay import Replay
from bura_rules.variants import side_of

_GRAPH_WIDTH, _GRAPH_ROWS = 72, 8
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def command(file: RecordsArgument, as_json: JsonOption = False) -> None:
    """Each move is judged on what its player could know. Moves that the server made are skipped."""
    warn_if_compiling()
    report_on_records(file, as_json, _review, _show)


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
        if decision.label:
            turn = decision.turn
            print(
                f"Hand {turn.hand}, move {turn.number}: {turn.move} "
                f"({decision.label.name.lower()}, gave away {decision.given_away:.0%})\n"
                f"    played: {decision.played_reason}\n"
                f"    best: {decision.best} ({decision.reason})"
            )
    print("\nseat  choices  given away each  inaccuracies  mistakes  blunders")
    for seat in review.seats:
        print(
            f"{seat.seat:4}  {seat.decisions:7}  {seat.given_away / max(seat.decisions, 1):15.1%}  "
            f"{seat.inaccuracies:12}  {seat.mistakes:8}  {seat.blunders:8}"
        )
    side = review.sides[0]
    print(
        f"\nIn hands won above an even share, side 0 stands at {side.result:+.2f}: "
        f"{side.skill:+.2f} by skill and {side.luck:+.2f} by luck."
    )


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
