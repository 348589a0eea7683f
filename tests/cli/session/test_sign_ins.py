from bura_cli.session.sign_ins import signed_in
from tests.support.deployment import deployed
from tests.support.redis_servers import local_redis


async def test_a_guest_comes_back_once_a_lost_store_is_restored(services, tmp_path):
    """The same server's name leads first to the data, then to an empty store, then back."""

    async def account_at(deployment):
        async with (
            deployment.connect() as client,
            signed_in(client, tmp_path, "bura.example.com:443", "Nino") as sign_in,
        ):
            return sign_in.account.id

    original = await account_at(services)
    async with (
        local_redis("single", tmp_path) as empty,
        deployed(tmp_path, empty, coaches=0) as emptied,
    ):
        assert await account_at(emptied) == await account_at(emptied) != original
    assert await account_at(services) == original
