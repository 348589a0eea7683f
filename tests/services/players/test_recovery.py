"""Recovery codes."""

import asyncio
import re

import pytest

from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import refused
from tests.support.processes import bura

NEW = "a new password"


@pytest.fixture
async def owner(services, guests):
    (client,) = await guests(services, 1)
    await client.register(unique_name(), PASSWORD)
    return client


async def test_a_code_sets_a_password_once_and_ends_earlier_sign_ins(owner):
    before, code = owner.credentials, owner.recovery_code
    name = before.account.name
    for wrong in ((name, ""), (name, code[:-1]), (unique_name(), code)):
        with refused("WRONG_RECOVERY_CODE"):
            await owner.recover_account(*wrong, PASSWORD)
    with refused("INVALID_PASSWORD"):
        await owner.recover_account(name, code, "short")
    as_typed = f" {code.upper().replace('-', ' ').replace('0', 'O')}\r\n"
    for typed in (as_typed, code):  # The second is a retry.
        assert await owner.recover_account(name.lower(), typed, NEW) == before.account
    with refused("WRONG_RECOVERY_CODE"):
        await owner.recover_account(name, code, "a thief's password")
    with refused("REFRESH_TOKEN_INVALID"):
        await owner.sign_in_with_token(before.refresh_token)
    with refused("WRONG_PASSWORD"):
        await owner.sign_in(name, PASSWORD)
    await owner.sign_in(name, NEW)
    assert await owner.recover_account(name, owner.recovery_code, PASSWORD)


async def test_only_the_latest_code_counts_and_none_is_ever_shown_again(services, owner, operator):
    name, admin = owner.credentials.account.name, await operator(services)
    codes = [owner.recovery_code]
    await owner.register(name, PASSWORD)
    with refused("WRONG_PASSWORD"):
        await owner.renew_recovery_code(NEW)
    codes += [owner.recovery_code, await owner.renew_recovery_code(PASSWORD)]
    assert len(set(codes)) == 3
    for code in codes[:2]:
        with refused("WRONG_RECOVERY_CODE"):
            await owner.recover_account(name, code, NEW)
    shown = str(await owner.download_data()) + "".join(each.output for each in services.processes)
    assert not any(code in shown for code in codes)
    await admin.set_ban(name)
    with refused("ACCOUNT_BANNED"):
        await owner.recover_account(name, codes[-1], NEW)
    await admin.reset_password(name)
    with refused("WRONG_RECOVERY_CODE"):
        await owner.recover_account(name, codes[-1], NEW)


async def test_the_command_recovers_and_signs_this_machine_in(services, owner, tmp_path):
    name = owner.credentials.account.name
    where = ("--name", name, "--server", services.matchmakers[0].address, "--data", tmp_path)
    where += ("--players-server", services.players[0].address)

    async def run(*words, typed=()):
        lines = "".join(f"{each}\n" for each in typed)
        done = await asyncio.to_thread(bura, *words, *where, stdin=lines)
        assert done.returncode == 0, done.stderr
        return re.findall(r"code is (\S+)", done.stdout)

    assert await run("recover", typed=[owner.recovery_code, NEW, NEW])
    await run("history")
    (code,) = await run("recover", "--new-code", typed=[NEW])
    assert await owner.recover_account(name, code, PASSWORD)
