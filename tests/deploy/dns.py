"""The cluster's DNS: address records for services, and no such name for anything else."""

import socket
import socketserver
import struct
import threading
from contextlib import contextmanager

_DOMAIN = ".bura.svc.cluster.local"
_HEADER_BYTES, _ADDRESS, _NO_SUCH_NAME = 12, 1, 3


@contextmanager
def serving_names():
    """Yields the addresses by service name, to be changed at will. See resolv.conf."""
    names = {}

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
    known = names.get(name.removesuffix(_DOMAIN), []) if name.endswith(_DOMAIN) else []
    records = [
        struct.pack(">HHHIH", 0xC000 | _HEADER_BYTES, _ADDRESS, 1, 5, 4) + socket.inet_aton(address)
        for address in known
        if kind == _ADDRESS
    ]
    flags = 0x8580 if known else 0x8580 | _NO_SUCH_NAME
    header = query[:2] + struct.pack(">5H", flags, 1, len(records), 0, 0)
    return header + query[_HEADER_BYTES : at + 5] + b"".join(records)
