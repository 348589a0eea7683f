"""Signing in, keys, downloads and standings."""

from benchmarks.worst_cpu.cases.case import PAGE, Cases, Step
from benchmarks.worst_cpu.population import PASSWORD, long_name
from benchmarks.worst_cpu.rpcs import Request, by
from benchmarks.worst_cpu.scene import Account, Scene
from benchmarks.worst_cpu.transports import Send
from tests.oidc.provider import REDIRECT_URI, sign_in_at

_FLOW = {"provider": "club", "redirect_uri": REDIRECT_URI}

cases = Cases()


async def _signed_in_everywhere(scene: Scene) -> Account:
    await (account := await scene.new_account()).sign_in_more(scene.holdings.sign_ins - 1)
    return account


@cases("SignInAsGuest")
async def sign_up(scene: Scene) -> Request:
    return Request("", "SignInAsGuest", name=long_name())


@cases("Register")
async def register(scene: Scene) -> Request:
    guest = await scene.new_account(kind="guest")
    return by(guest, "Register", name=long_name(), password=PASSWORD)


@cases("SignIn")
async def sign_in(scene: Scene) -> Request:
    return Request("", "SignIn", name=(await _signed_in_everywhere(scene)).name, password=PASSWORD)


@cases("SignIn:wrong-password", outcome="refused")
async def mistype(scene: Scene) -> Request:
    name = (await scene.population.registered()).credentials.account.name
    return Request("", "SignIn", name=name, password="not the one")


@cases("RefreshToken")
async def refresh(scene: Scene) -> Request:
    token = (await scene.account()).credentials.refresh_token
    return Request("", "RefreshToken", refresh_token=token)


cases.plain("RenewRecoveryCode", password=PASSWORD)


@cases("ChangePassword")
async def change_password(scene: Scene) -> Request:
    account = await _signed_in_everywhere(scene)
    return by(account, "ChangePassword", password=PASSWORD, new_password=PASSWORD)


@cases("RecoverAccount")
async def recover(scene: Scene) -> Request:
    account = await scene.new_account()
    known = {"name": account.name, "recovery_code": account.client.recovery_code}
    return Request("", "RecoverAccount", new_password=PASSWORD, **known)


@cases("SignOut")
async def sign_out(scene: Scene) -> Request:
    return by(await _signed_in_everywhere(scene), "SignOut", everywhere=True)


@cases("DeleteAccount")
async def delete(scene: Scene) -> Request:
    return by(await scene.new_account(), "DeleteAccount", password=PASSWORD)


@cases("CreateBotKey", "RevokeBotKey")
async def replace_a_key(scene: Scene) -> Step:
    bot = await scene.new_account("keys", kind="bot")

    async def step(send: Send) -> None:
        made = await send(by(bot, "CreateBotKey", label=long_name()))
        await send(by(bot, "RevokeBotKey", id=made.message.key.id))

    return step


@cases("ListBotKeys")
async def list_keys(scene: Scene) -> Request:
    return by(await scene.new_account(kind="bot"), "ListBotKeys")


@cases("ListProviders")
async def list_providers(scene: Scene) -> Request:
    return Request("", "ListProviders")


@cases("StartAuthorization")
async def start_authorization(scene: Scene) -> Request:
    await scene.population.provider()
    return Request("", "StartAuthorization", **_FLOW)


@cases("FinishAuthorization")
async def finish_authorization(scene: Scene) -> Request:
    await scene.population.provider()
    started = (await scene.population.send(Request("", "StartAuthorization", **_FLOW))).message
    query = await sign_in_at(started.url, "someone")
    return Request("", "FinishAuthorization", secret=started.secret, query=query, **_FLOW)


@cases("SignInWithIdToken")
async def sign_in_with_id_token(scene: Scene) -> Request:
    guest = await scene.new_account(kind="guest")
    token, secret = await (await scene.population.provider()).app_token(guest.id)
    proof = {"provider": "club", "id_token": token, "secret": secret}
    return by(guest, "SignInWithIdToken", name=long_name(), **proof)


@cases("GetProfile:bad-token", outcome="refused")
async def send_a_bad_token(scene: Scene) -> Request:
    return Request((await scene.account()).credentials.access_token[:-8] + "A" * 8, "GetProfile")


@cases("DownloadData")
async def download(scene: Scene) -> Request:
    await scene.with_history()
    return by(await scene.account("streams"), "DownloadData")


cases.plain("GetProfile", Scene.with_history)
cases.plain("SetFace", face=3)
cases.plain("AcceptTerms", version="v" * 64)
cases.plain("ListOpponents", Scene.with_history)
cases.plain("ListMatches", Scene.with_history, **PAGE)
cases.plain("ListMatches:filtered", Scene.with_history, rated=True, **PAGE)
cases.plain(
    "GetLeaderboard",
    lambda scene: scene.population.full_pages(),
    variant="VARIANT_FIVE_CARD",
    **PAGE,
)
