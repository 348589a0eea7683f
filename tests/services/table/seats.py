from tests.support.waiting import eventually


async def until_free(clients):
    async def are_free():
        return not any([await each.live_tables() for each in clients])

    await eventually(are_free)
