"""Running the `eights` command, and programs that serve HTTP bots."""

import re
import subprocess
import sys
from contextlib import contextmanager

from tests.support.servers import environment

EIGHTS = [sys.executable, "-m", "eights.cli"]

CLIENT_VARIABLES = ("EIGHTS_URL", "EIGHTS_TOKEN", "EIGHTS_BOT_SECRET", "EIGHTS_LOGIN_FILE")


def clean_environment(**settings):
    """Without the developer's own server, token or secret."""
    kept = {name: value for name, value in environment().items() if name not in CLIENT_VARIABLES}
    return kept | {name: str(value) for name, value in settings.items()}


@contextmanager
def listening(command, **settings):
    """Start a program that prints its URL on its first line. Gives the process, with that as `.url`."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=clean_environment(**settings), **options) as process:
        try:
            found = re.search(r"http://[\d.:]+/", process.stdout.readline())
            assert found, process.stderr.read()
            process.url = found[0]
            yield process
        finally:
            process.kill()
