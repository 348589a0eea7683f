"""Addresses, with no server."""

from ipaddress import ip_network

import pytest

from bura_serving.addresses import client_address


@pytest.mark.parametrize(
    ("peer", "forwarded", "believed"),
    [
        ("ipv4:192.0.2.1:5", "198.51.100.7", "192.0.2.1"),
        ("ipv4:10.0.0.1:5", "203.0.113.9, 198.51.100.7, 10.0.0.2", "198.51.100.7"),
        ("ipv4:10.0.0.1:5", "198.51.100.7:443", "198.51.100.7"),
        ("ipv4:10.0.0.1:5", "nonsense", "10.0.0.1"),
        ("ipv4:10.0.0.1:5", "", "10.0.0.1"),
        ("ipv6:%5B::ffff:10.0.0.1%5D:5", "2001:db8::1:2", "2001:db8::/64"),
    ],
)
def test_a_forwarded_address_is_believed_only_as_far_as_proxies_are_trusted(
    peer, forwarded, believed
):
    assert client_address(peer, forwarded, [ip_network("10.0.0.0/8")]) == believed
