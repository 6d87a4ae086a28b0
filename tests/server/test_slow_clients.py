"""gunicorn with one thread, so a client that keeps the thread keeps everybody out."""

import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress

import psutil
import pytest
import requests

from tests.support.waiting import wait_until

SERVER = """
import sys
from gunicorn.app.base import BaseApplication
from eights_service.server import slow_clients

slow_clients.PATIENCE_SECONDS = 1

def app(environ, start_response):
    size = len(environ["wsgi.input"].read())
    start_response("200 OK", [])
    return iter(lambda: bytes(2**16), None) if environ["PATH_INFO"] == "/endless" else [b"%d" % size]

class Server(BaseApplication):
    def load_config(self):
        self.cfg.set("bind", f"fd://{sys.argv[1]}")
        self.cfg.set("worker_class", slow_clients.ClientTimeoutWorker)
        self.cfg.set("control_socket_disable", True)
        self.cfg.set("graceful_timeout", 1)

    def load(self):
        return app

Server().run()
"""
POST = b"POST / HTTP/1.1\r\nHost: here\r\nContent-Length: 100000\r\n\r\n"


@pytest.fixture(scope="module")
def address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        descriptor = listener.fileno()
        with subprocess.Popen(
            [sys.executable, "-c", SERVER, str(descriptor)], pass_fds=[descriptor]
        ) as server:
            yield listener.getsockname()
            server.terminate()


def post(address, data):
    return requests.post("http://{}:{}/".format(*address), data, timeout=60)


def is_open_at_the_server(address, client):
    """Seen without reading from it, which would earn the client more time."""
    ends = address, client.getsockname()
    return any(
        (each.laddr, each.raddr) == ends and each.status == psutil.CONN_ESTABLISHED
        for each in psutil.net_connections("tcp4")
    )


@pytest.mark.parametrize(
    ("start", "drips"),
    [
        (b"GET / HTTP/1.1\r\nX-Padding: ", True),
        (POST, False),
        (b"GET /endless HTTP/1.1\r\nHost: here\r\n\r\n", False),
    ],
    ids=["drips its headers", "never sends its body", "never reads its answer"],
)
def test_a_client_that_dawdles_loses_its_thread(address, start, drips):
    done = threading.Event()

    def drip():
        with suppress(OSError):
            while drips and not done.wait(0.2):
                client.sendall(b"x")

    with ExitStack() as stack:
        client = stack.enter_context(socket.create_connection(address))
        stack.callback(done.set)
        client.sendall(start)
        threading.Thread(target=drip).start()

        wait_until(lambda: not is_open_at_the_server(address, client))
        assert post(address, b"abc").text == "3"


def test_a_slow_but_steady_upload_may_take_longer_than_the_patience(address):
    def steadily():
        for _ in range(100):
            yield bytes(2000)
            threading.Event().wait(0.02)

    assert post(address, steadily()).text == "200000"
