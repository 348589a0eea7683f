"""The Textual table, driven by keys against real services."""

from bura_terminal.app import VERB_KEYS, TableApp
from tests.support.playing import leader_first, seat_together, view_where
from tests.support.practising import MALYUTKA
from tests.support.screens import screen_text
from tests.support.waiting import eventually


async def test_a_whole_match_by_following_the_coach(services, guests):
    (client,) = await guests(services, 1)
    app = TableApp(client, await client.play_computer(target=7), result_seconds=0)
    async with app.run_test(size=(80, 24)) as pilot:
        while (
            await eventually(
                lambda: app.table.view.HasField("match_result") or (app.advice and app.advice.moves)
            )
            is not True
        ):
            position = app.table.view.position
            await pilot.press("h", VERB_KEYS[app.advice.moves[0].move.verb])
            await eventually(lambda: app.table.view.position != position)  # noqa: B023
        await eventually(lambda: "the match" in screen_text(app))
        await pilot.press("q")
    assert "wins the match" in app.return_value


async def test_picking_cards_a_refusal_and_a_name_that_looks_like_markup(services, guests):
    clients = await guests(services, 2)
    for client in clients:
        await client.sign_in_as_guest("[/b][@x]")
    table, client, other, _ = leader_first(await seat_together(clients), clients)
    app = TableApp(client, table)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("enter")
        await eventually(lambda: "Lead at least one card." in screen_text(app))
        assert "[/b][@x]" in screen_text(app)
        card = table.view.cards[1]
        await pilot.click("HandWidget", offset=(8, 2))
        await pilot.press("1", "1", "enter")
        assert list(
            (await view_where(other, lambda view: view.legal_moves)).trick.winning_cards
        ) == [card]
        await pilot.press("x", "x")
        await eventually(lambda: "resigned" in screen_text(app))


async def test_a_practice_table_tells_the_moves_so_far_and_takes_one_back(services, guests):
    (client,) = await guests(services, 1)
    app = TableApp(client, await client.play_from(MALYUTKA, seat=1, pace=10))
    async with app.run_test(size=(80, 24)) as pilot:
        await eventually(lambda: "Computer leads" in screen_text(app))
        assert "practice" in screen_text(app)
        await pilot.press("z")
        await eventually(lambda: "no move to take back" in screen_text(app))
        await pilot.press("m")
        await eventually(lambda: not app.table.view.legal_moves)
        await pilot.press("z")
        await eventually(lambda: app.fork)
    assert len((await view_where(app.fork, lambda view: view.legal_moves)).cards) == 3


async def test_keys_work_on_other_keyboards_and_a_look_alike_never_folds(services, guests):
    clients = await guests(services, 2)
    table, client, other, _ = leader_first(await seat_together(clients), clients)
    app = TableApp(client, table)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("к")  # The R key.
        await other.play("se", await view_where(other, lambda view: view.legal_moves))
        await eventually(lambda: "calls se: play on" in screen_text(app))
        await pilot.press("а")
        await eventually(lambda: "That is the Cyrillic а" in screen_text(app))
        await pilot.press("ა")
        await eventually(lambda: "Your lead" in screen_text(app))
        await pilot.press("1", "L")
        view = await view_where(other, lambda view: view.HasField("trick"))
        assert (view.hand_number, view.stake) == (1, 3)
        assert "q Leave" in screen_text(app)
