"""Virtual environments that cost nothing to make."""

import venv
from pathlib import Path

import pytest

_LIBRARIES = Path(pytest.__file__).parents[1]


def borrowing_venv(folder):
    """Make one that sees this one's libraries, but not its Eights. Gives its Python."""
    venv.create(folder, symlinks=True)
    [site_packages] = Path(folder).glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(str(_LIBRARIES))
    return folder / "bin" / "python"
