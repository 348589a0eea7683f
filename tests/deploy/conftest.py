import socket

import pytest


@pytest.fixture(scope="session", autouse=True)
def own_network():
    if [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))]:
        pytest.exit("These tests need a network of their own. Run: make test-deploy", 2)
