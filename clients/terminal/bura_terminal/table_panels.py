"""The panels of the table, drawn from a view."""

from rich.console import Group
from rich.table import Table as Grid
from rich.text import Text

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2
from bura_client import house_of, house_text
from bura_notation import CALL_NAMES
from bura_terminal.drawing import (
    card_back,
    card_face,
    inline_cards,
    side_by_side,
    small_cards,
    verb_name,
)
from bura_terminal.narration import CRAWFORD_NOTE, Narrator, terms_text

_NAME_WIDTH = 12


def scoreboard(view: game.View, narrator: Narrator) -> Text:
    rules, ours = view.rules, view.seat % 2
    stake = max(view.stake, 1)
    return Text.assemble(
        f"{terms_text(rules, narrator.table.rated, narrator.table.HasField('practice'))}  │  ",
        _side(view, narrator, ours),
        (f" {view.score[ours]} – {view.score[1 - ours]} ", "bold"),
        _side(view, narrator, 1 - ours),
        f"  │  hand {view.hand_number}  │  ",
        (
            f"stake {stake}" + (f" ({CALL_NAMES[stake]})" if stake > 1 else ""),
            "bold yellow" * (stake > 1),
        ),
    )


def house_rules(view: game.View) -> Text:
    """Empty in the standard game."""
    text = Text(house_text(house_of(view.rules)))
    return text.append(f"\n{CRAWFORD_NOTE}", "bold yellow") if view.crawford_hand else text


def seat_rows(
    view: game.View, narrator: Narrator, presence: table_pb2.Presence, elapsed: float
) -> Text:
    """From the seat that plays after the viewer, round to the viewer."""
    seats, rows = len(narrator.names), []
    for seat in [(view.seat + step + 1) % seats for step in range(seats)]:
        is_own, acts = view.HasField("seat") and seat == view.seat, seat in view.seats_to_act
        row = Text("▶ " if acts else "  ", "yellow")
        row.append(_fitted(narrator.names[seat]), "bold white" if acts else "white")
        held = view.hand_sizes[seat] if view.hand_sizes else 0
        row.append(f" {'you' if is_own else '▮' * held:6}", "#9db7e8")
        row.append(_clock(view, seat, elapsed))
        if view.HasField("seat") and seat == (view.seat + 2) % 4:
            row.append(" partner", "white")
        if narrator.table.rated and (rating := narrator.table.players[seat].rating):
            row.append(f" {rating}", "dim")
        if presence.seats and presence.seats[seat].muted:
            row.append(" blocked" if presence.seats[seat].blocked else " muted", "dim")
        if presence.seats and presence.seats[seat].stand_in:
            row.append(" stand-in", "#ff7b72")
        elif presence.seats and not presence.seats[seat].connected:
            row.append(" away", "#ff7b72")
        if (
            presence.seats
            and 0 < (misses := presence.seats[seat].misses) <= presence.misses_allowed
        ):
            is_last = misses == presence.misses_allowed
            row.append(" last chance" if is_last else f" missed {misses}", "#ff7b72")
        rows.append(row)
    return Text("\n").join(rows)


def centre(view: game.View, narrator: Narrator) -> Grid | Text:
    if not view.hand_number:
        return Text("Waiting for everyone to sit down…")
    stock = [card_back(str(view.stock_size))] * (view.stock_size > 1)
    trump = side_by_side([*stock, card_face(view.trump_card, is_trump=True)])
    caption = "stock trump" if view.stock_size else "was trump"
    grid = Grid.grid(padding=(0, 1))
    grid.add_column(width=11)
    grid.add_column(no_wrap=True)
    grid.add_row(Group(trump, Text(caption, "dim")), _trick(view, narrator))
    return grid


def taken(view: game.View, narrator: Narrator) -> Text:
    lines = []
    if view.tricks and view.HasField("trick"):
        last = view.tricks[-1]
        plays = [
            inline_cards(play.cards) if play.cards else Text("░" * play.unseen_count)
            for play in last.plays
        ]
        lines.append(Text.assemble(("Last trick: ", "dim"), Text(" · ").join(filter(None, plays))))
    for side in (view.seat % 2, 1 - view.seat % 2) if view.piles else ():
        pile = view.piles[side]
        line = Text.assemble(
            (_side(view, narrator, side) + ": ", "dim"), f"{pile.seen_points} points"
        )
        if pile.unseen_count:
            line.append(f" and {pile.unseen_count} unseen")
        lines.append(
            line.append("  ").append(
                inline_cards(c for c in pile.counted_cards if c.rank >= game.RANK_JACK)
            )
        )
    return Text("\n").join(lines)


def _trick(view: game.View, narrator: Narrator) -> Text:
    is_finished = not view.HasField("trick")
    if is_finished and not view.tricks:
        return Text()
    trick = view.tricks[-1] if is_finished else view.trick
    laid: dict[int, game.SeenMove] = {}
    for play in trick.plays:  # After a malyutka a seat may have laid cards twice.
        earlier = laid.pop(play.seat, game.SeenMove())
        laid[play.seat] = game.SeenMove(
            verb=play.verb, cards=[*earlier.cards, *play.cards], unseen_count=play.unseen_count
        )
    rows = [Text("Last trick" if is_finished else "This trick", "dim")]
    for seat, play in laid.items():
        mark = "★" if seat == trick.winning_seat else " "
        name = _fitted(narrator.names[seat], 10)
        rows.append(
            Text.assemble(
                (mark, "yellow"),
                name,
                " ",
                small_cards(play),
                (f" {verb_name(play.verb, view)}", "dim"),
            )
        )
    return Text("\n").join(rows)


def _clock(view: game.View, seat: int, elapsed: float) -> Text:
    if not view.HasField("time_left"):
        return Text()
    turn, reserve = view.time_left.turn_ms / 1000 - elapsed, view.time_left.reserve_ms[seat] / 1000
    if seat not in view.seats_to_act:
        return Text(f"     +{reserve:.0f}s", "dim")
    return Text(
        f"{max(turn, 0):3.0f}s +{max(reserve + min(turn, 0), 0):.0f}s",
        "bold #ff7b72" if turn < 5 else "white",
    )


def _side(view: game.View, narrator: Narrator, side: int) -> str:
    if len(narrator.names) == 4 and view.HasField("seat"):
        return "Us" if side == view.seat % 2 else "Them"
    return _fitted(narrator.side(side), 20).rstrip()


def _fitted(name: str, width: int = _NAME_WIDTH) -> str:
    text = Text(name)
    text.truncate(width, overflow="ellipsis", pad=True)
    return text.plain
