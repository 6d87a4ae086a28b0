"""The first release, compiled, for today's code to be measured against in the same run."""

import shutil
import sys
from pathlib import Path

from tests.support.releases import RELEASES, Release, build

COMMIT = RELEASES[0]


def baseline() -> Release:
    """Compiling takes a minute or two, so the build is kept inside the virtual environment."""
    folder = Path(sys.prefix, "releases", COMMIT)
    if not (folder / "built").exists():
        shutil.rmtree(folder, ignore_errors=True)
        build(COMMIT, folder, compiled=True)
        (folder / "built").touch()
    return Release(folder / "source", folder / "venv" / "bin" / "python")
