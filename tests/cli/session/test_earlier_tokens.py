import json

import pytest

from bura_cli.session.sign_ins import signed_in
from tests.support.accounts import PASSWORD, unique_name

pytestmark = pytest.mark.extended


async def test_only_the_latest_token_of_an_account_is_saved(services, tmp_path):
    name = unique_name()
    for way in ({}, {"password": PASSWORD, "register": True}, {"password": PASSWORD}):
        async with services.connect() as client, signed_in(client, tmp_path, "own", name, **way):
            (path,) = tmp_path.glob("sign-ins/*.json")
            saved = json.loads(path.read_text())
            assert saved["refresh_token"] == client.credentials.refresh_token
            assert saved["earlier_tokens"] == []
