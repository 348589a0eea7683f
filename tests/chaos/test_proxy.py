"""The relay's late delivery, without which the faults that delay writes would do nothing."""

import asyncio

from tests.support.proxy import Proxy


async def test_delayed_data_arrives_after_its_sender_has_gone_and_been_overtaken():
    arrived = asyncio.Queue()

    async def record(reader, writer):
        async for line in reader:
            arrived.put_nowait(line)
        writer.close()

    server = await asyncio.start_server(record, "127.0.0.1", 0)
    async with server, Proxy(server.sockets[0].getsockname()[1]) as proxy:

        async def send(writer, line):
            writer.write(line)
            assert await arrived.get() == line

        _, first = await asyncio.open_connection("127.0.0.1", proxy.port)
        await send(first, b"open\n")
        proxy.delay(b"late")
        await send(first, b"not yet\n")
        first.write(b"late\nand behind it\n")
        first.close()
        await first.wait_closed()
        _, second = await asyncio.open_connection("127.0.0.1", proxy.port)
        await send(second, b"later, on a new connection\n")
        second.close()
        proxy.deliver()
        assert [await arrived.get(), await arrived.get()] == [b"late\n", b"and behind it\n"]
