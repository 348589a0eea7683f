"""House rules on the terminal's screens, against real services."""

from functools import partial

import pytest

from bura.v1 import game_pb2 as game
from bura_terminal.app import TableApp
from bura_terminal.lobby import LobbyApp
from tests.support.playing import leader_first, seat_together, view_where
from tests.support.screens import screen_text, shows


async def test_a_friend_reads_the_house_rules_before_sitting_down(services, guests):
    host, friend = await guests(services, 2)
    made = await host.invite("two-vs-two", target=3, house={"draw": "taker-last"})
    invitation = await friend.get_invitation(made.code)
    async with (app := LobbyApp(friend, invitation, "bura play --join", 2)).run_test() as pilot:
        await shows(app, "draw=taker-last  The taker of a trick draws last")
        assert "two-vs-two to 3" in screen_text(app)
        assert "(you)" not in screen_text(app)
        await pilot.press("enter")
        await shows(app, "3  side A  Player 1 (you)")
        assert "Press Enter" not in screen_text(app)


async def test_the_table_shows_crawford_and_closed_throws(services, guests):
    clients = await guests(services, 2)
    tables = await seat_together(clients, target=1, house={"throws": "closed", "crawford": True})
    table, client, other, _ = leader_first(tables, clients)
    async with (app := TableApp(client, table)).run_test(size=(80, 24)) as pilot:
        await shows(app, "throws=closed, crawford")
        await shows(app, "Crawford: nobody may raise")
        await pilot.press("1", "enter")
        view = await view_where(other, lambda view: view.legal_moves)
        await other.play(game.Move(verb=game.VERB_THROW, cards=view.cards[:1]))
        await shows(app, "░░░░ throw")
        await shows(app, "and 1 unseen")
        await shows(app, "Your pile: about")
        assert "hold 31" not in screen_text(app)


async def table_with_a_turn_to_play(clients, kind, house):
    """Both seats play their lowest single cards, and so collect aces, until one holds `kind`."""
    while True:
        tables = await seat_together(clients, "three-card", target=21, house=house)
        while not tables[0].view.HasField("match_result"):
            table, client, _, _ = leader_first(tables, clients)
            if table.view.bura_kind == kind:
                return table, client
            moves = [
                move for move in table.view.legal_moves if move.cards
            ] or table.view.legal_moves
            made = await table.play(min(moves, key=lambda move: sum(c.rank for c in move.cards)))
            for each in tables:
                await view_where(each, partial(is_next_turn, made))


def is_next_turn(position, view):
    is_settled = view.seats_to_act or view.HasField("match_result")
    return is_settled and view.position.version >= position.version


@pytest.mark.parametrize(
    ("rule", "kind", "name", "phrase"),
    [
        ("molodka", game.BURA_KIND_MOLODKA, "molodka", "a molodka"),
        ("three_aces", game.BURA_KIND_THREE_ACES, "three aces", "three aces"),
    ],
)
async def test_a_house_bura_goes_by_its_own_name(services, guests, rule, kind, name, phrase):
    table, client = await table_with_a_turn_to_play(await guests(services, 2), kind, {rule: True})
    async with (app := TableApp(client, table)).run_test(size=(160, 30)) as pilot:
        await shows(app, f"u {name}")
        await pilot.press("u")
        await shows(app, f"puts down {phrase}: ")
        await shows(app, f"wins 1 with {phrase}.")
