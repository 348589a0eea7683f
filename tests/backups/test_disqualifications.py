"""A restore gives no disqualified player their place back."""

import pytest

from bura.internal.v1.tournament_data_pb2 import StoreDisqualificationRequest
from tests.support.stored_keys import rows_of

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def test_one_made_since_the_backup_holds_beside_one_made_before(new_host):
    host = await new_host()
    cheat = await host.guest()

    async def disqualify_from(tournament_id):
        await host.service.StoreDisqualification(
            StoreDisqualificationRequest(
                tournament_id=tournament_id, account_id=cheat.id, disqualified=True
            )
        )

    await disqualify_from("a" * 12)
    backup = await host.back_up()
    await disqualify_from("b" * 12)
    await host.restore(backup)
    assert len(rows_of(host.service.url)["disqualifications"]) == 2
