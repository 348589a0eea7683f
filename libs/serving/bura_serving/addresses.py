"""A caller's IP address, for rate limits that cannot go by account and for trusting a proxy."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import unquote

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network


def client_address(peer: str, forwarded_for: str, trusted: Sequence[Network]) -> str:
    """Each proxy appends its own peer, so the list is read from the right, up to an untrusted hop.

    `peer` is as gRPC writes it. An IPv6 address counts by its /64, which one subscriber holds.
    """
    address = peer_address(peer)
    hops = forwarded_for.split(",")
    while address and hops and any(address in network for network in trusted):
        if not (earlier := parse_address(hops.pop().strip())):
            break
        address = earlier
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)


def peer_address(peer: str) -> Address | None:
    return parse_address(unquote(peer).partition(":")[2])


def parse_address(text: str) -> Address | None:
    has_port = "]:" in text or text.count(":") == 1
    try:
        address = ip_address((text.rpartition(":")[0] if has_port else text).strip("[]"))
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
