import pytest

from bura_serving.auth.channels import grpc_target
from bura_serving.errors import CannotStart


@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("coach:50053", "coach:50053"),
        ("ipv4:10.0.0.1:1,10.0.0.2:2", "ipv4:10.0.0.1:1,10.0.0.2:2"),
        (" 10.0.0.1:1, 10.0.0.2:2,", "ipv4:10.0.0.1:1,10.0.0.2:2"),
        ("localhost:1,LOCALHOST:2", "ipv4:127.0.0.1:1,127.0.0.1:2"),
        ("[fd00::1]:1 [fd00::2]:2", "ipv6:[fd00::1]:1,[fd00::2]:2"),
    ],
)
def test_plain_addresses_can_be_listed(address, target):
    assert grpc_target(address) == target


@pytest.mark.parametrize("address", ["a:1,b:2", "10.0.0.1,10.0.0.2", "10.0.0.1:1,[fd00::2]:2"])
def test_a_list_that_grpc_cannot_reach_is_refused(address):
    with pytest.raises(CannotStart, match="IP addresses of one family"):
        grpc_target(address)
