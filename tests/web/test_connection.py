import socket

import pytest

from companion.web import connection

REQUEST = b"GET /api/matches HTTP/1.1\r\nHost: 127.0.0.1\r\n"


@pytest.fixture
def line(tapped, monkeypatch):
    monkeypatch.setattr(connection, "HEADER_SECONDS", 2)
    with socket.create_connection(("127.0.0.1", tapped.server.port), 30) as line:
        yield line


@pytest.mark.parametrize("sent", [b"", REQUEST])
def test_a_connection_that_never_finishes_its_headers_is_closed(line, sent):
    line.sendall(sent)
    assert line.recv(100) == b""


def test_nor_may_a_second_request_stay_unfinished(line):
    line.sendall(REQUEST + b"\r\n")
    assert line.recv(12) == b"HTTP/1.1 200"
    line.sendall(REQUEST)
    assert b"HTTP/1.1" not in line.makefile("rb").read()


def test_a_request_that_has_come_may_take_its_time(line):
    line.sendall(REQUEST.replace(b"matches", b"stream") + b"\r\n")
    assert line.recv(12) == b"HTTP/1.1 200"
    line.settimeout(3)
    with pytest.raises(TimeoutError):
        line.makefile("rb").read()
