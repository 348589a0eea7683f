"""The coach's advice, as text."""

from rich.text import Text

from bura.v1 import coach_pb2, game_pb2
from bura_terminal.drawing import inline_move

_BAR_WIDTH, _MOVES_SHOWN = 12, 3


def percent(chance: float) -> str:
    """It never rounds to a certainty."""
    return "<1%" if 0 < chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def outlook(advice: coach_pb2.Advice) -> str:
    if advice.certainty == coach_pb2.CERTAINTY_PROVED_WITH_BEST_PLAY:
        return f"{('lost', 'drawn', 'won')[round(advice.win_chance * 2)]} with best play"
    if advice.draw_chance == 1:
        return "a draw"
    doubt = f" (±{max(1, round(advice.uncertainty * 100))})" * bool(advice.uncertainty)
    return f"{percent(advice.win_chance)} to win{doubt}"


def advice_text(advice: coach_pb2.Advice, view: game_pb2.View) -> Text:
    filled = round(advice.win_chance * _BAR_WIDTH)
    bar = Text.assemble(("█" * filled, "green"), ("█" * (_BAR_WIDTH - filled), "#3a3a3a"))
    lines = [Text.assemble(bar, (f" {outlook(advice)}", "bold"))]
    if advice.HasField("call"):
        lines.append(Text("To win the match:"))
    for place, ranked in enumerate(advice.moves[:_MOVES_SHOWN]):
        figure = f"{_figure(ranked, advice):>4} "
        lines.append(Text.assemble((figure, "cyan"), inline_move(ranked.move, view)))
        if place == 0:
            lines.append(Text(ranked.reason.text, "italic"))
    if advice.HasField("call"):
        call = advice.call
        lines += [
            Text(
                f"Accept {call.new_stake}×(2×{advice.win_chance:.1%}−1) = {call.accept_value:+.2f}"
            ),
            Text(f"Fold {call.fold_value:+.0f}. Even at {call.threshold:.1%},"),
            Text(f"at this score {call.at_this_score.threshold:.1%}."),
        ]
    ours = advice.counts[view.seat % 2]
    if not ours.exact:
        declaring = f", {percent(ours.chance_of_31)} to hold 31" * ours.HasField("chance_of_31")
        lines.append(Text(f"Your pile: about {ours.expected:.0f} points{declaring}."))
    return Text("\n").join(lines)


def _figure(ranked: coach_pb2.RankedMove, advice: coach_pb2.Advice) -> str:
    """Answers to a call differ only in what they do for the match, and other moves in the hand."""
    if not advice.HasField("call"):
        return "draw" if ranked.draw_chance == 1 else percent(ranked.win_chance)
    match = advice.call.at_this_score
    after = {game_pb2.VERB_FOLD: match.fold, game_pb2.VERB_RAISE: match.counter}
    return percent(after.get(ranked.move.verb, match.accept))
