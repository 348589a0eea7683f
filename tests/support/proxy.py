"""A TCP relay on loopback whose connections can be cut, held up, delayed, or left hanging."""

import asyncio
from contextlib import suppress


class _Backlog:
    def __init__(self):
        self.data, self.is_delivered = b"", asyncio.Event()


class Proxy:
    def __init__(self, port, rewrite_answers=bytes):
        self._target = port
        self._rewrite_answers = rewrite_answers
        self._links = set()
        self._silenced = set()
        self._delay_marks, self._backlogs = {}, {}
        self._is_flowing = asyncio.Event()
        self._is_flowing.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *error):
        self._server.close()
        self.cut()
        self.release()
        self.deliver()

    def repoint(self, port):
        """For new connections only."""
        self._target = port

    def cut(self):
        for link in self._links:
            for writer in link:
                writer.transport.abort()

    def silence(self, only_answers=False):
        """The connections now open drop all data from here on, with no error."""
        self._silenced.update(w for link in self._links for w in link[: 1 if only_answers else 2])

    def hold(self):
        """Every connection, new ones too, keeps its data back until `release`, as TCP would."""
        self._is_flowing.clear()

    def release(self):
        self._is_flowing.set()

    def delay(self, mark=b""):
        """The connections now open keep their requests back, from the first that has `mark`, until
        `deliver`. Those then arrive even if the client has gone. New connections overtake them."""
        self._delay_marks = {server_writer: mark for _, server_writer in self._links}

    @property
    def has_backlog(self):
        return bool(self._backlogs)

    def deliver(self):
        """Returns what was kept back, by connection."""
        backlogs, self._delay_marks, self._backlogs = self._backlogs, {}, {}
        for writer, backlog in backlogs.items():
            if not writer.is_closing():
                writer.write(backlog.data)
            backlog.is_delivered.set()
        return [backlog.data for backlog in backlogs.values()]

    async def _relay(self, client_reader, client_writer):
        try:
            server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._target)
        except OSError:
            client_writer.transport.abort()
            return
        self._links.add(link := (client_writer, server_writer))
        with suppress(asyncio.CancelledError):  # Python 3.11 logs a cancelled handler as an error.
            await asyncio.gather(
                self._pipe(client_reader, server_writer, bytes),
                self._pipe(server_reader, client_writer, self._rewrite_answers),
            )
        self._links.discard(link)

    async def _pipe(self, reader, writer, rewrite):
        with suppress(OSError, RuntimeError):
            while data := await reader.read(65536):
                await self._is_flowing.wait()
                if writer in self._delay_marks and self._delay_marks[writer] in data:
                    self._backlogs.setdefault(writer, _Backlog())
                if writer in self._backlogs:
                    self._backlogs[writer].data += data
                elif writer not in self._silenced:
                    writer.write(rewrite(data))
                    await writer.drain()
        if writer in self._backlogs:
            await self._backlogs[writer].is_delivered.wait()
            writer.close()  # An abort could discard it.
        elif writer not in self._silenced:
            writer.transport.abort()
