"""Ports for a server that must be told its port beforehand, or must come back on the same one."""

import socket
from contextlib import suppress
from random import SystemRandom

# The system lends higher ports to outgoing connections, and so might take one while its server is down.
UNLENT = range(20_000, 30_000, 2)


def free_port():
    """The port after it is free too, as the hub's own broker needs."""
    while True:
        port = SystemRandom().choice(UNLENT)  # unseeded, so that tests which run side by side differ
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", port)),
            socket.create_server(("127.0.0.1", port + 1)),
        ):
            return port
