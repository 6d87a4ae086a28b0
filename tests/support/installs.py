"""Installing programs apart from the checkout, and running them."""

import subprocess
import venv
from pathlib import Path

import pytest

from tests.support.commands import clean_environment

_LIBRARIES = Path(pytest.__file__).parents[1]


def borrowing_venv(folder):
    """Make one that sees this one's libraries, but not its Eights. Gives its Python."""
    venv.create(folder, symlinks=True)
    [site_packages] = Path(folder).glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(str(_LIBRARIES))
    return folder / "bin" / "python"


def run(*command, cwd=None, stdin="", exit_code=0, **settings):
    """Give the command's output, once it has ended as it should."""
    environment = clean_environment(PYTHONPATH="", **settings)
    ran = subprocess.run(
        command, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True, timeout=600
    )
    assert ran.returncode == exit_code, f"{command}\n{ran.stdout}{ran.stderr}"
    return ran.stdout
