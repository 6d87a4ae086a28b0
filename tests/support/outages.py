"""Ways for a store to fail without closing its connections: silence, a freeze, and a full disk."""

import errno
import os
import selectors
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
import pytest
from psycopg.conninfo import conninfo_to_dict

from eights_service.store.database import connect
from eights_service.store.health import set_read_only


class Relay:
    """A port on loopback that leads to a store's unix socket. Use it in a `with`, and connect to `.url`."""

    def __init__(self, socket_path, url):
        self._socket_path = socket_path
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = url.format(port=self.port)
        self._sockets = []
        self._era = 0
        self._silent = False

    @classmethod
    def to_redis(cls, url):
        return cls(urlsplit(url).path, "redis://127.0.0.1:{port}")

    @classmethod
    def to_postgres(cls, url):
        parts = conninfo_to_dict(url)
        path = f"{parts['host']}/.s.PGSQL.{parts['port']}"
        return cls(path, f"postgresql://{parts['user']}@127.0.0.1:{{port}}/{parts['dbname']}")

    def fail_over(self):
        """The connections made so far stay open, and carry nothing ever again. New ones work."""
        self._era += 1

    @contextmanager
    def silent(self):
        """No connection carries anything during the block, and only new ones do after it."""
        self._silent = True
        self.fail_over()
        try:
            yield
        finally:
            self._silent = False

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in [self._listener, *self._sockets]:
            _hang_up(each)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._sockets.append(client)
                if not self._silent:
                    threading.Thread(target=self._carry, args=[client, self._era], daemon=True).start()

    def _carry(self, client, era):
        # select() fails once the process has over 1,024 descriptors, as it does in a long soak.
        selector = selectors.PollSelector()
        with socket.socket(socket.AF_UNIX) as store, suppress(OSError, ValueError):
            store.connect(self._socket_path)
            selector.register(client, selectors.EVENT_READ, store)
            selector.register(store, selectors.EVENT_READ, client)
            while era == self._era:
                for ready, _ in selector.select(1):
                    if not (data := ready.fileobj.recv(65536)):
                        raise ConnectionResetError
                    if era == self._era:
                        ready.data.sendall(data)
        if era == self._era:
            _hang_up(client)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()


@contextmanager
def frozen(pid):
    """Stop one of the test's processes and all under it, for the block."""
    first = psutil.Process(pid)
    first.suspend()
    family = [first, *first.children(recursive=True)]
    try:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@contextmanager
def read_only(postgres_url):
    """Put a whole Postgres in the state that `up`, or a provider, does when its disk is nearly full."""
    with connect(postgres_url) as conn:
        set_read_only(conn, True)
    try:
        yield
    finally:
        with connect(postgres_url) as conn:
            set_read_only(conn, False)


@contextmanager
def small_disk(folder, megabytes):
    """Mount a tmpfs on a new folder for the block, or skip the test where that is not allowed."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if os.geteuid() != 0 or subprocess.run(mount, capture_output=True).returncode != 0:
        pytest.skip("this user cannot mount a tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    """Leave no byte free on a `small_disk` at the start of the block."""
    assert disk.is_mount(), "only a disk of the test's own may be filled"
    filler = disk / "filler"
    try:
        with filler.open("wb", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(2**20))
            except OSError as error:
                assert error.errno == errno.ENOSPC
        yield
    finally:
        filler.unlink()
