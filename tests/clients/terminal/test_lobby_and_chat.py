"""The lobby, chat, rematches and spectating in the terminal, against real services."""

import asyncio

from bura_terminal.app import TableApp
from bura_terminal.lobby import LobbyApp
from tests.support.playing import seat_together, update_where
from tests.support.screens import screen_text, shows


def lobby_of(client, invitation):
    return LobbyApp(client, invitation, "bura play --join")


async def test_the_host_sees_a_friend_change_seats_and_starts_the_match(services, guests):
    host, friend = await guests(services, 2)
    invitation = await host.invite("two-vs-two")
    async with (app := lobby_of(host, invitation)).run_test() as pilot:
        await shows(app, f"bura play --join {invitation.code}")
        joined = await friend.join_invitation(invitation.code, seat=2)
        await shows(app, "3  side A  Player 1")
        async with (theirs := lobby_of(friend, joined)).run_test() as friends_pilot:
            await friends_pilot.press("1")
            await shows(theirs, "taken")
        await pilot.press("3")
        await shows(app, "1  side A  Player 1")
        await pilot.press("s")
        tables = await asyncio.gather(invitation.table(), joined.table())
    assert [table.seat for table in tables] == [2, 0]
    assert [player.computer for player in tables[0].info.players] == [False, True, False, True]


async def test_chat_is_shown_as_text_and_can_be_muted(services, guests):
    clients = await guests(services, 2)
    table, other = await seat_together(clients)
    async with (app := TableApp(clients[0], table)).run_test(size=(120, 30)) as pilot:
        await other.say("[red]ბურა[/] \x1b[2J")
        await shows(app, "Player 1: [red]ბურა[/]")
        await pilot.press("slash", *"quit 12", "enter")
        heard = await update_where(other, lambda update: update.chat.text.startswith("quit"))
        assert (heard.chat.seat, heard.chat.text) == (table.seat, "quit 12")
        await pilot.press("slash", *"/mute", "enter")
        await shows(app, "You have muted Player 1.")
        await other.say("unheard")
        await table.say("heard")
        await shows(app, "Player 0: heard")
        assert "unheard" not in screen_text(app)
        await other.resign()
        await shows(app, "n for a rematch")
        await pilot.press("n")
    assert app.wants_rematch


async def test_a_spectator_has_no_hand_and_no_chat(services, guests):
    *clients, onlooker = await guests(services, 3)
    table, _ = await seat_together(clients)
    async with (app := TableApp(onlooker, await onlooker.watch(table.id))).run_test() as pilot:
        await shows(app, "Waiting for Player")
        await pilot.press("slash", "x", "x")
        assert not any(word in screen_text(app) for word in ("Chat", "Resign", "Coach"))
        await table.resign()
        await shows(app, "resigned")
