"""Real servers for tests: a whole `eights-server up`, or its parts as separate processes."""

import os
import re
import secrets
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

from eights_service.config.settings import variable_names
from eights_service.server.home import Home
from eights_service.server.parts import Part
from tests.support.clients import Reachable
from tests.support.waiting import wait_until

EIGHTS_SERVER = [sys.executable, "-m", "eights_service.server"]


def environment(**settings):
    """This process's environment, with `settings` (EIGHTS_WORKERS=1...) in place of the developer's own.

    A setting of None is left unset.
    """
    ours = variable_names()
    kept = {name: value for name, value in os.environ.items() if name not in ours}
    return kept | {name: str(value) for name, value in settings.items() if value is not None}


def eights_server(*arguments, **settings):
    """Run one `eights-server` command to its end, and return the CompletedProcess."""
    command = [*EIGHTS_SERVER, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True, timeout=300)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def alive(processes):
    """Those of some psutil processes that have not ended."""
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


class Program(Part):
    """A part (pid, running, send(signal), stop(), kill(), start()) whose output is kept in `.log`."""

    def __init__(self, command, log_file, settings, **popen_options):
        log_file.parent.mkdir(parents=True, exist_ok=True)
        self.log_file = log_file
        options = {"env": environment(**settings), "stderr": subprocess.STDOUT} | popen_options
        super().__init__(log_file.stem, command, **options)

    def start(self):
        with self.log_file.open("ab") as self._popen_options["stdout"]:
            return super().start()

    @property
    def log(self):
        return self.log_file.read_text(errors="replace")

    def descendants(self):
        """The psutil processes under this one, at any depth."""
        return psutil.Process(self.pid).children(recursive=True)


class Server(Program, Reachable):
    """`eights-server up` on a free port. `start()` returns once it serves, and may follow a stop or kill."""

    def __init__(self, folder, settings, *, command=(*EIGHTS_SERVER, "up", "--no-demo"), **popen_options):
        self.settings = {
            "EIGHTS_HOME": folder / "home",
            "EIGHTS_PORT": 0,
            "EIGHTS_WORKERS": 2,
            "EIGHTS_ADMIN_TOKEN": secrets.token_urlsafe(),
        } | settings
        self.admin_token = self.settings["EIGHTS_ADMIN_TOKEN"]
        self.home = Home(self.settings["EIGHTS_HOME"])
        super().__init__(command, folder / "up.log", self.settings, **popen_options)

    def start(self):
        earlier = len(self.log) if self.log_file.exists() else 0
        super().start()

        def announced():
            assert self.running, self.log
            return re.search(r"running at (\S+) ", self.log[earlier:])

        self.url = wait_until(announced, 300)[1]
        if printed := re.search(r"Admin token.*: (\S+)", self.log[earlier:]):
            self.admin_token = printed[1]
        return self

    @property
    def database_url(self):
        return self.settings.get("DATABASE_URL") or self.home.database_url

    @property
    def redis_url(self):
        return self.settings.get("REDIS_URL") or self.home.redis_url


class Cluster(Reachable):
    """The commands of docker-compose.yml as separate processes, which nothing starts again but the test.

    `.postgres`, `.redis`, `.api` and each `.worker()` are parts. It begins with no worker.
    """

    def __init__(self, folder, stores, settings):
        self.postgres, self.redis = stores.postgres, stores.redis
        self.database_url, self.redis_url = self.postgres.url, self.redis.url
        self.admin_token = secrets.token_urlsafe()
        self.settings = {
            "DATABASE_URL": self.database_url,
            "REDIS_URL": self.redis_url,
            "EIGHTS_HOME": folder / "unused",
            "EIGHTS_PORT": free_port(),
            "EIGHTS_WORKERS": 1,
            "EIGHTS_BOT_NETWORKS": "127.0.0.0/8",
            "TMPDIR": folder,
        } | settings
        self.url = f"http://127.0.0.1:{self.settings['EIGHTS_PORT']}"
        self.api = Program([*EIGHTS_SERVER, "api"], folder / "api.log", self.settings)
        self.workers = []
        self._folder = folder

    def start(self):
        migrated = eights_server("migrate", EIGHTS_ADMIN_TOKEN=self.admin_token, **self.settings)
        assert migrated.returncode == 0, migrated.stderr
        return self.start_api()

    def start_api(self):
        """Start the API, or start it again, and wait until it answers."""
        self.api.start()
        wait_until(lambda: self.health() or not self.api.running, what="the API")
        assert self.api.running, self.api.log
        return self

    def worker(self, **settings):
        """Start one more `eights-server worker`, without waiting for it."""
        log_file = self._folder / f"worker-{len(self.workers) + 1}.log"
        self.workers.append(Program([*EIGHTS_SERVER, "worker"], log_file, self.settings | settings).start())
        return self.workers[-1]

    @property
    def log(self):
        return "".join(part.log for part in [self.api, *self.workers] if part.log_file.exists())

    def stop(self):
        for part in [self.api, *self.workers]:
            part.kill()


@contextmanager
def serving(server):
    """Run a Server or a Cluster for the block."""
    try:
        yield server.start()
    finally:
        server.stop()


@contextmanager
def refusing_port():
    """A port of this test's own, at which every connection is refused."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def short_error(ran):
    """The message of a command that failed as it should: in one or two lines, with no traceback."""
    assert ran.returncode == 1, ran.stdout + ran.stderr
    _, found, message = ran.stderr.partition("Error: ")
    assert found and len(message.splitlines()) <= 2 and "Traceback" not in ran.stderr, ran.stderr
    return message
