"""What happened at a table, in words."""

from rich.text import Text

from bura.v1 import account_pb2, table_pb2
from bura.v1 import game_pb2 as game
from bura_client import house_of, house_text
from bura_client.notation import variant_text
from bura_notation import CALL_NAMES
from bura_terminal.drawing import inline_cards, plain

CRAWFORD_NOTE = "Crawford: nobody may raise"

_VERB_PHRASES = {
    game.VERB_LEAD: "leads",
    game.VERB_BEAT: "beats with",
    game.VERB_THROW: "throws",
    game.VERB_MALYUTKA: "takes over with a malyutka:",
    game.VERB_DECLARE: "declares 31",
    game.VERB_ACCEPT: "accepts",
    game.VERB_FOLD: "folds",
}
_BURA_PHRASES = {game.BURA_KIND_MOLODKA: "a molodka", game.BURA_KIND_THREE_ACES: "three aces"}
_HOW_WON = {
    game.HAND_END_POINTS: "on points",
    game.HAND_END_DECLARED: "by declaring",
    game.HAND_END_MISDECLARED: "on a false declaration",
    game.HAND_END_FOLD: "on a fold",
}
_REMOVALS = {game.REMOVAL_BANNED: "was banned", game.REMOVAL_DELETED: "has no account now"}
_STOPS = {
    game.MATCH_END_RESIGNED: "resigned",
    game.MATCH_END_FORFEITED: "ran out of time",
    game.MATCH_END_ABANDONED: "left",
}
_CLAIMS = {game.CLAIM_GONE: "left", game.CLAIM_SILENT: "made no move, even after a warning"}
_ORIGIN_NOTES = {
    table_pb2.MOVE_ORIGIN_TIMEOUT: " (out of time)",
    table_pb2.MOVE_ORIGIN_STAND_IN: " (stand-in)",
}


def terms_text(rules: game.Rules, is_rated: bool, is_practice: bool = False) -> str:
    extras = ", sukhoi" * rules.sukhoi + ", rated" * is_rated + ", practice" * is_practice
    return f"{variant_text(rules.variant)} to {rules.target}{extras}"


def full_terms_text(table: table_pb2.Table) -> str:
    house = house_text(house_of(table.rules))
    terms = terms_text(table.rules, table.rated, table.HasField("practice"))
    return terms + f" (house rules: {house})" * bool(house)


def bura_phrase(view: game.View) -> str:
    return _BURA_PHRASES.get(view.bura_kind, "a bura")


def marked_name(player: table_pb2.Player) -> str:
    return "BOT " * (player.kind == account_pb2.ACCOUNT_KIND_BOT) + plain(player.name)


def listing_text(table: table_pb2.Table) -> str:
    narrator = Narrator(table)
    sides = f"{narrator.side(0)} against {narrator.side(1)}"
    return f"{table.id}  {full_terms_text(table)}: {sides}"


class Narrator:
    def __init__(self, table: table_pb2.Table) -> None:
        self.table = table
        names = [marked_name(player) for player in table.players]
        self.names = [
            f"{name} {seat + 1}" if names.count(name) > 1 else name
            for seat, name in enumerate(names)
        ]

    def side(self, side: int) -> str:
        return " and ".join(self.names[side::2])

    def lines(self, event: table_pb2.Event) -> list[Text]:
        """For a move, the first line is the move itself."""
        view, lines = event.view, []
        if event.HasField("hand_dealt"):
            trump = inline_cards([view.trump_card])
            lines.append(
                Text.assemble(
                    (f"Hand {view.hand_number}", "bold underline"), ": the trump is ", trump
                )
            )
            if view.crawford_hand:
                lines.append(Text(CRAWFORD_NOTE, "yellow"))
            if view.hand_number == self.table.practice.set_hands:
                plays = [play for trick in (*view.tricks, view.trick) for play in trick.plays]
                for play in plays:  # Those that were made before the table opened.
                    lines += self._move_lines(table_pb2.MoveMade(move=play), view)
        elif event.HasField("move_made"):
            lines += self._move_lines(event.move_made, view)
            if view.HasField("hand_result"):
                lines.append(Text(self.hand_result(view), "bold"))
        if view.HasField("match_result"):
            lines.append(Text(self.match_result(view), "bold"))
        return lines

    def hand_result(self, view: game.View) -> str:
        if not view.hand_result.HasField("winning_side"):
            return "60-60: the hand is a draw."
        side = view.hand_result.winning_side
        counted = ""
        if view.hand_result.end not in (game.HAND_END_BURA, game.HAND_END_FOLD):
            counted = f", {view.piles[side].seen_points} to {view.piles[1 - side].seen_points}"
        how = _HOW_WON.get(view.hand_result.end, "")
        if view.hand_result.end == game.HAND_END_BURA:
            how = f"with {bura_phrase(view)}"
        score = f"{view.score[0]}-{view.score[1]}"
        return f"{self._wins(side)} {view.stake} {how}{counted}. Score {score}."

    def match_result(self, view: game.View) -> str:
        result = view.match_result
        has_company = sum(not player.computer for player in self.table.players) > 1
        if result.end == game.MATCH_END_CANCELLED and has_company:  # Or else by a take-back.
            return "The match was called off by an operator."
        if result.HasField("aborted_by"):
            return f"The match was called off by {self.names[result.aborted_by]}."
        if not result.HasField("winning_side"):
            absent = " and ".join(self.names[seat] for seat in result.absent_seats)
            return f"The match was called off{f': {absent} did not come' if absent else ''}."
        side = result.winning_side
        if result.claim in _CLAIMS:
            late = self.names[result.stopped_by]
            return f"{late} {_CLAIMS[result.claim]}. {self._wins(side)} the match by a claim."
        if result.end in _STOPS:
            cause = _REMOVALS.get(result.removal, _STOPS[result.end])
            return f"{self.names[result.stopped_by]} {cause}. {self._wins(side)} the match."
        how = " by sukhoi" * (view.score[side] < self.table.rules.target)
        return f"{self._wins(side)} the match{how}, {view.score[side]}-{view.score[1 - side]}."

    def _wins(self, side: int) -> str:
        return f"{self.side(side)} {'wins' if len(self.names) == 2 else 'win'}"

    def _move_lines(self, made: table_pb2.MoveMade, view: game.View) -> list[Text]:
        move = made.move
        line = Text(f"{self.names[move.seat]} ")
        if move.verb == game.VERB_RAISE:
            line.append(
                f"calls {CALL_NAMES[view.calls[-1].stake]}, for {view.calls[-1].stake}", "yellow"
            )
        elif move.verb == game.VERB_BURA:
            line.append(f"puts down {bura_phrase(view)}: ").append(inline_cards(move.cards))
        elif move.unseen_count:
            line.append(f"throws {move.unseen_count} face down")
        elif move.verb in (game.VERB_BEAT, game.VERB_THROW) and not move.cards:
            line.append(f"{_VERB_PHRASES[move.verb]} the cards already laid")
        else:
            line.append(_VERB_PHRASES[move.verb] + " " * bool(move.cards)).append(
                inline_cards(move.cards)
            )
        lines = [line.append(_ORIGIN_NOTES.get(made.origin, ""), "dim")]
        if made.HasField("finished_trick"):
            lines.append(Text(f"  {self.names[made.finished_trick.winning_seat]} takes it", "dim"))
        for draw in made.draws:
            if view.trump_card in draw.cards:
                lines.append(Text(f"  {self.names[draw.seat]} draws the face-up trump", "dim"))
        return lines
