"""Whether a call crossed a network unencrypted, in which case it may carry only a guest's token."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address

from bura_serving.addresses import Address, Network, parse_address, peer_address
from bura_serving.refusals import Reason, Refused

CLEAR_FROM_HEADER = "bura-clear-from"
"""The gateway's own caller, if it came without TLS. A caller that adds one can only lose by it."""


def came_in_clear(peer: str, over_tls: bool, clear_from: str, trusted: Sequence[Network]) -> bool:
    """A hop without TLS must begin on the same machine, or at a trusted proxy, which ends TLS.

    `peer` is as gRPC writes it, and `clear_from` is the value of that header.
    """
    direct = peer_address(peer)
    origins = [] if over_tls else [direct]
    if clear_from:
        origins.append(parse_address(clear_from))

    def is_safe(origin: Address | None) -> bool:
        if not origin or not direct:
            return False
        if origin.is_loopback or any(origin in network for network in trusted):
            return True
        return is_this_machine(origin) and is_this_machine(direct)

    return not all(map(is_safe, origins))


def is_this_machine(address: Address) -> bool:
    """Only a route to this machine starts where it ends. Connecting a UDP socket sends nothing."""
    if address.is_loopback:
        return True
    family = socket.AF_INET if isinstance(address, IPv4Address) else socket.AF_INET6
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((str(address), 9))
            return parse_address(probe.getsockname()[0]) == address
    except OSError:
        return False


def needs_tls() -> Refused:
    return Refused(
        Reason.NEEDS_TLS,
        "This connection is not encrypted, so it serves guests only: others on the network could "
        "read a password or a token. The host can set BURA_TLS_CERT and BURA_TLS_KEY, or list a "
        "TLS proxy in BURA_TRUSTED_PROXIES.",
    )
