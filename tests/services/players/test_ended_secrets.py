"""What stops working once an account has a new password, and what works again."""

import asyncio

import grpc
import pytest

from bura.v1.account_pb2 import ACCOUNT_KIND_GUEST
from bura_client import BuraError
from bura_players.accounts.account import RETRY_SECONDS, ExternalId
from bura_players.accounts.accounts import Accounts
from bura_players.accounts.external import ExternalAccounts
from bura_players.accounts.store import AccountStore
from bura_players.accounts.throttle import Throttle
from bura_players.ratings.standings import relist
from bura_serving.auth.revocations import Revocations
from bura_serving.auth.tokens import Identity, Role
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.refusals import Reason, Refused
from tests.support.accounts import PASSWORD, unique_name

pytestmark = pytest.mark.extended

NAME, NEW, HOME = "Nino", "a new password", "home"


def refused(reason):
    return pytest.raises(Refused, check=lambda refusal: refusal.reason.name == reason)


def caller_of(signed_in):
    account = signed_in.account
    return Identity(Role.PLAYER, account.id, account.name, account.kind, signed_in.token.sign_in)


@pytest.fixture
def accounts(database):
    return Accounts(AccountStore(database, 1, Revocations(), relist))


@pytest.fixture
async def guest(accounts):
    return await accounts.add_guest(NAME, ACCOUNT_KIND_GUEST, None)


@pytest.fixture
async def owner(accounts, guest):
    return await accounts.register(caller_of(guest), NAME, PASSWORD, False, HOME)


@pytest.fixture
def expire(accounts, guest):
    def age(account):
        account.password_set_at -= RETRY_SECONDS

    return lambda: accounts.store.change(guest.account.id, age)


async def use_up_guesses(accounts):
    for _ in range(15):
        with refused("WRONG_PASSWORD"):
            await accounts.sign_in(NAME, "short", HOME)
    with refused("TOO_MANY_ATTEMPTS"):
        await accounts.sign_in(NAME, PASSWORD, HOME)


async def test_a_recovery_or_a_reset_lifts_the_limit_and_a_wrong_code_does_not(accounts, owner):
    await use_up_guesses(accounts)
    with refused("WRONG_RECOVERY_CODE"):
        await accounts.recover(NAME, "0000", NEW, HOME)
    with refused("TOO_MANY_ATTEMPTS"):
        await accounts.sign_in(NAME, PASSWORD, HOME)
    await accounts.recover(NAME, owner.recovery_code, NEW, "elsewhere")
    assert await accounts.sign_in(NAME, NEW, HOME)
    await use_up_guesses(accounts)
    assert await accounts.sign_in(NAME, await accounts.reset_password(owner.account, None), HOME)


async def test_a_guesser_gains_nothing_by_recovering_their_own_account(accounts, owner):
    guest = await accounts.add_guest("", ACCOUNT_KIND_GUEST, None)
    guesser = await accounts.register(caller_of(guest), "Guesser", PASSWORD, False, HOME)
    await use_up_guesses(accounts)
    await accounts.recover("Guesser", guesser.recovery_code, NEW, HOME)
    with refused("TOO_MANY_ATTEMPTS"):
        await accounts.sign_in(NAME, PASSWORD, HOME)


async def test_guesses_with_a_used_code_are_limited(accounts, owner):
    await accounts.recover(NAME, owner.recovery_code, NEW, HOME)
    for _ in range(15):
        with refused("WRONG_RECOVERY_CODE"):
            await accounts.recover(NAME, owner.recovery_code, "a wrong guess", HOME)
    with refused("TOO_MANY_ATTEMPTS"):
        await accounts.recover(NAME, owner.recovery_code, NEW, HOME)


@pytest.mark.parametrize("reason", ["WRONG_RECOVERY_CODE", "WRONG_PASSWORD"])
async def test_a_retry_expires_and_does_not_put_that_off(accounts, owner, expire, reason):
    async def set_password():
        if reason == "WRONG_PASSWORD":
            await accounts.change_password(caller_of(owner), PASSWORD, NEW, HOME)
        else:
            await accounts.recover(NAME, owner.recovery_code, NEW, HOME)
        return (await accounts.store.get(owner.account.id)).password_set_at

    assert owner.account.password_set_at < await set_password() == await set_password()
    await expire()
    with refused(reason):
        await set_password()
    assert await accounts.sign_in(NAME, NEW, HOME)


async def test_a_guest_s_token_lasts_only_for_a_retry(accounts, guest, owner, expire):
    again = caller_of(await accounts.refresh(guest.token))
    retried = await accounts.register(again, NAME, PASSWORD, False, HOME)
    await expire()
    with refused("REFRESH_TOKEN_INVALID"):
        await accounts.refresh(guest.token)
    assert await accounts.refresh(retried.token)


@pytest.mark.parametrize("step", ["refresh", "sign out"])
async def test_a_guest_s_token_ends_when_its_successor_is_used(accounts, guest, owner, step):
    if step == "refresh":
        await accounts.refresh(owner.token)
    else:
        await accounts.sign_out(caller_of(owner), everywhere=False)
    with refused("REFRESH_TOKEN_INVALID"):
        await accounts.refresh(guest.token)


async def test_a_guest_s_token_cannot_make_a_bot_s_key(accounts, guest):
    bot = await accounts.register(caller_of(guest), NAME, PASSWORD, True, HOME)
    with refused("WRONG_KIND_OF_ACCOUNT"):
        await accounts.add_key(caller_of(await accounts.refresh(guest.token)), "")
    assert await accounts.add_key(caller_of(bot), "")


async def test_a_guest_s_tokens_end_with_signing_in_at_a_provider(accounts, guest):
    sign_ups = Throttle("sign-ups", 10, Reason.TOO_MANY_SIGN_UPS)
    member = await ExternalAccounts(accounts.store, BlockedWords(fetch=None)).sign_in_by_provider(
        ExternalId(issuer="https://id.example.com", subject="1"),
        NAME,
        guest.account.id,
        False,
        sign_ups.of(HOME),
    )
    with refused("REFRESH_TOKEN_INVALID"):
        await accounts.refresh(guest.token)
    with refused("TOKEN_EXPIRED"):
        await accounts.confirm_deletion(caller_of(guest), "", HOME)
    await accounts.confirm_deletion(caller_of(member), "", HOME)


async def test_a_late_renewal_does_not_give_the_client_its_guest_token_back(services, guests):
    (client,) = await guests(services, 1)
    link, is_answered, is_due = client._link, asyncio.Event(), asyncio.Event()

    async def answer_late(*arguments, **options):
        link.accounts.RefreshToken = refresh
        answer = await refresh(*arguments, **options)
        is_answered.set()
        await is_due.wait()
        return answer

    refresh, link.accounts.RefreshToken = link.accounts.RefreshToken, answer_late
    expired = BuraError("TOKEN_EXPIRED", "", grpc.StatusCode.UNAUTHENTICATED)
    renewing = asyncio.create_task(link.recover_from(expired, link.backoff()))
    await is_answered.wait()
    await client.register(unique_name(), PASSWORD)
    registered = client.credentials
    is_due.set()
    await renewing
    assert client.credentials == registered
