"""The coach's advice, as text."""

from rich.text import Text

from bura.v1 import coach_pb2, game_pb2
from bura_terminal.drawing import inline_move

_BAR_WIDTH, _MOVES_SHOWN = 12, 3


def advice_text(advice: coach_pb2.Advice, view: game_pb2.View) -> Text:
    filled = round(advice.win_chance * _BAR_WIDTH)
    bar = Text.assemble(("█" * filled, "green"), ("█" * (_BAR_WIDTH - filled), "#3a3a3a"))
    lines = [Text.assemble(bar, (f" {advice.win_chance:.0%}", "bold"), " to win")]
    for place, ranked in enumerate(advice.moves[:_MOVES_SHOWN]):
        lines.append(
            Text.assemble((f"{ranked.win_chance:4.0%} ", "cyan"), inline_move(ranked.move, view))
        )
        if place == 0:
            lines.append(Text(ranked.reason.text, "italic"))
    if advice.HasField("call"):
        call = advice.call
        lines += [
            Text(
                f"Accept {call.new_stake}×(2×{advice.win_chance:.0%}−1) = {call.accept_value:+.2f}"
            ),
            Text(f"Fold {call.fold_value:+.0f}. Even at {call.threshold:.1%},"),
            Text(f"at this score {call.at_this_score.threshold:.1%}."),
        ]
    ours = advice.counts[view.seat % 2]
    if not ours.exact:
        declaring = f", {ours.chance_of_31:.0%} to hold 31" * ours.HasField("chance_of_31")
        lines.append(Text(f"Your pile: about {ours.expected:.0f} points{declaring}."))
    return Text("\n").join(lines)
