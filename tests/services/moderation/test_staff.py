"""Roles, their codes, and what each may do."""

from functools import partial

import pytest

from benchmarks.worst_cpu.rpcs import PUBLIC_METHODS
from bura_client import BuraError
from bura_serving.auth.staff_roles import LEAST_ROLES
from bura_serving.auth.tokens import Role
from tests.support.playing import refused
from tests.support.waiting import eventually

ADMIN_CALLS = {
    (each.containing_service.name, each.name)
    for each in PUBLIC_METHODS
    if each.containing_service.name.endswith("AdminService")
}


def test_every_admin_call_has_a_role():
    assert {
        (service, name) for service in LEAST_ROLES for name in LEAST_ROLES[service]
    } == ADMIN_CALLS


@pytest.mark.parametrize(
    "name", ["ResetPassword", "ErasePlayer", "PruneMatches", "SetMaintenance", "SetStaffRole"]
)
def test_what_a_moderator_cannot_touch(name):
    assert [roles[name] for roles in LEAST_ROLES.values() if name in roles] == [Role.OPERATOR]


async def test_a_role_takes_a_code_that_works_once_and_guesses_are_limited(people, grant):
    member, stranger = await people(2)
    code = await grant(member, "moderator")
    with refused("NOT_STAFF"):
        await stranger.as_staff(code())
    await member.notices()  # It renews the token that the grant revoked.
    with refused("WRONG_KIND_OF_TOKEN"):
        await member.another().as_operator(member.credentials.access_token).staff()
    moderator = await member.as_staff(used := code())
    assert member.id in [each.account.id for each in await moderator.staff()]
    for wrong in (used, code(-300), "", "ერთი", *["000000"] * 6):
        with refused("WRONG_CODE"):
            await member.as_staff(wrong)
    with refused("TOO_MANY_ATTEMPTS"):
        await member.as_staff(code(30))


async def test_a_moderator_acts_on_players_and_not_on_staff_until_revoked(admin, people, grant):
    member, colleague, player = await people(3)
    await grant(colleague, "operator")
    moderator = await member.as_staff((await grant(member, "moderator"))())
    for act in (
        partial(moderator.reset_password, player.id, "asked"),
        partial(moderator.set_maintenance, True),
        partial(moderator.set_role, member.id, "operator", "mine"),
        partial(moderator.set_ban, colleague.id, True, "rival"),
        partial(moderator.void, colleague.id, days=1, reason="rival"),
        partial(moderator.lift, member.id, "chat_timeout", "mine"),
    ):
        with refused("OPERATOR_NEEDED"):
            await act()
    with refused("REASON_NEEDED"):
        await moderator.sanction(player.id, "warning")
    await moderator.sanction(player.name, "warning", "rude")
    await moderator.add_note(player.id, "apologised")
    log = [(e.operator_name, e.action, e.detail) async for e in moderator.audit_log(player.id)]
    assert log == [(member.name, "note", "apologised"), (member.name, "warn", "rude")]

    async def refusals():
        found = set()
        for call in (
            moderator.staff(),
            moderator.timeline("0" * 24),
            moderator.tournaments.inspect("0" * 12),
        ):
            with pytest.raises(BuraError) as failure:
                await call
            found.add(failure.value.reason)
        return found == {"TOKEN_EXPIRED"}

    await admin.set_role(member.id, "")
    await eventually(refusals)
    with refused("NOT_STAFF"):
        await member.as_staff("000000")


async def test_a_guest_cannot_be_staff(services, admin, guests):
    [guest] = await guests(services, 1)
    with refused("WRONG_KIND_OF_ACCOUNT"):
        await admin.set_role(guest.credentials.account.id, "moderator")
