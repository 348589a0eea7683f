"""The account's stream, contacts, invitations, challenges, rematches and the queue."""

from itertools import cycle
from typing import Any

from benchmarks.worst_cpu.cases.case import FOUR_SEATS, PAGE, Cases, Step
from benchmarks.worst_cpu.rpcs import Request, by
from benchmarks.worst_cpu.scene import Scene
from benchmarks.worst_cpu.transports import Send
from tests.support.watching import id_of

cases = Cases()


async def _full_lobby(scene: Scene) -> None:
    await scene.population.full_lobby()


@cases("WatchAccount")
async def watch_account(scene: Scene) -> Request:
    await _full_lobby(scene)
    return by(await scene.account("streams"), "WatchAccount", open_tables=True).until()


async def _toggle(scene: Scene, relation: str) -> list[Request]:
    """About the one player for whom every account has room."""
    account, other = await scene.account(), id_of((await scene.population.crowd())[-1])
    return [by(account, "SetRelation", account_id=other, relation=each) for each in (relation, 0)]


@cases("SetRelation:follow")
async def follow(scene: Scene) -> list[Request]:
    return await _toggle(scene, "RELATION_FOLLOW")


@cases("SetRelation:block")
async def block(scene: Scene) -> list[Request]:
    return await _toggle(scene, "RELATION_BLOCK")


@cases("GetContact")
async def get_contact(scene: Scene) -> Request:
    other = (await scene.population.crowd())[0]
    return by(await scene.account(), "GetContact", account_id=id_of(other))


cases.plain("ListContacts", **PAGE)
cases.plain("ListOpenTables", _full_lobby)
cases.plain("ListBots", _full_lobby, **PAGE)


@cases("CreateInvitation")
async def invite(scene: Scene) -> Request:
    account = await scene.new_account("invitations")
    return by(account, "CreateInvitation", options={"rules": FOUR_SEATS, "listed": True})


@cases("CreateChallenge")
async def challenge(scene: Scene) -> Step:
    account = await scene.new_account("invitations")
    rivals = cycle(map(id_of, (await scene.population.crowd())[-100:]))
    options = {"rules": {"variant": "VARIANT_FIVE_CARD"}}
    return lambda send: send(
        by(account, "CreateChallenge", options=options, account_id=next(rivals))
    )


@cases("DeclineInvitation")
async def decline(scene: Scene) -> Step:
    codes = cycle((account := await scene.new_account()).challenges)
    return lambda send: send(by(account, "DeclineInvitation", code=next(codes)))


@cases("StartInvitation")
async def start(scene: Scene) -> Step:
    codes = cycle((account := await scene.new_account("tables")).invitations)

    async def step(send: Send) -> None:
        started = (await send(by(account, "StartInvitation", code=next(codes)))).message
        await send(by(account, "Resign", table_id=started.invitation.seating.table_id))

    return step


@cases("JoinInvitation", "LeaveInvitation")
async def come_and_go(scene: Scene) -> list[Request]:
    account = await scene.account()
    code = (await (await scene.population.guest()).invite("two-vs-two")).code
    return [by(account, method, code=code) for method in ("JoinInvitation", "LeaveInvitation")]


@cases("WatchInvitation")
async def watch_invitation(scene: Scene) -> Request:
    account = await scene.account("streams")
    return by(account, "WatchInvitation", code=account.invitations[0]).until()


@cases("SetInvitationListed")
async def list_each_in_turn(scene: Scene) -> Step:
    codes = cycle((account := await scene.account()).invitations)
    return lambda send: send(by(account, "SetInvitationListed", code=next(codes), listed=True))


@cases("FreeSeat")
async def free_a_seat(scene: Scene) -> list[Request]:
    account, friend = await scene.account(), await scene.population.guest()
    code = account.invitations[-1]
    return [
        by(friend, "JoinInvitation", code=code),
        by(account, "FreeSeat", code=code, account_id=id_of(friend)),
    ]


@cases("AssignSeat")
async def change_teams(scene: Scene) -> list[Request]:
    account, friend = await scene.account(), await scene.population.guest()
    code = account.invitations[len(account.invitations) // 2]
    await scene.population.send(by(friend, "JoinInvitation", code=code))
    return [by(account, "AssignSeat", code=code, account_id=id_of(friend), seat=n) for n in (3, 2)]


async def _finished_match(scene: Scene) -> tuple[Any, str]:
    account = await scene.account("tables")
    return account, (await scene.population.long_table([account], is_over=True)).id


@cases("OpenRematch")
async def open_rematch(scene: Scene) -> Request:
    account, table_id = await _finished_match(scene)
    return by(account, "OpenRematch", table_id=table_id)


@cases("WithdrawRematch")
async def offer_and_withdraw(scene: Scene) -> list[Request]:
    account, table_id = await _finished_match(scene)
    code = (await account.client.rematch(table_id, accept=False)).code
    return [by(account, method, code=code) for method in ("JoinInvitation", "WithdrawRematch")]


@cases("FindMatch")
async def search(scene: Scene) -> Request:
    account = await scene.account("streams", "tables")
    return by(account, "FindMatch", rules=FOUR_SEATS, partner_code="p" * 64).until()


cases.plain("ListLiveTables")
cases.plain("ListPublicTables", lambda scene: scene.population.full_pages(), **PAGE)


@cases("GetActivity")
async def get_activity(scene: Scene) -> Request:
    return Request("", "GetActivity")


@cases("ListHouseRules")
async def list_house_rules(scene: Scene) -> Request:
    return Request("", "ListHouseRules")
