"""The cluster's DNS: address records for services, and no such name for anything else."""

import socket
import socketserver
import struct
import threading
import time
from collections import defaultdict
from contextlib import contextmanager

_DOMAIN = ".bura.svc.cluster.local"
_HEADER_BYTES, _ADDRESS, _NO_SUCH_NAME = 12, 1, 3


class Names(dict):
    """Addresses by service name, to be changed at will."""

    cache_seconds = 0
    """How long an answer is given again, as by CoreDNS's cache. That there is no such name too."""

    def __init__(self):
        self._cached, self.asked_at = {}, defaultdict(list)

    def look_up(self, name):
        self.asked_at[name].append(now := time.monotonic())
        if name not in self._cached or now - self._cached[name][0] >= self.cache_seconds:
            self._cached[name] = now, self.get(name, [])
        return self._cached[name][1]


@contextmanager
def serving_names():
    """See resolv.conf."""
    names = Names()

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            query, connection = self.request
            connection.sendto(_answer(query, names), self.client_address)

    with socketserver.UDPServer(("127.0.0.53", 53), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield names
        finally:
            server.shutdown()


def _answer(query, names):
    labels, at = [], _HEADER_BYTES
    while length := query[at]:
        labels.append(query[at + 1 : at + 1 + length].decode().lower())
        at += 1 + length
    name, (kind,) = ".".join(labels), struct.unpack_from(">H", query, at + 1)
    known = names.look_up(name.removesuffix(_DOMAIN)) if name.endswith(_DOMAIN) else []
    records = [
        struct.pack(">HHHIH", 0xC000 | _HEADER_BYTES, _ADDRESS, 1, 5, 4) + socket.inet_aton(address)
        for address in known
        if kind == _ADDRESS
    ]
    flags = 0x8580 if known else 0x8580 | _NO_SUCH_NAME
    header = query[:2] + struct.pack(">5H", flags, 1, len(records), 0, 0)
    return header + query[_HEADER_BYTES : at + 5] + b"".join(records)
