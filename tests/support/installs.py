"""Virtual environments that cost nothing to make."""

import sysconfig
import venv
from pathlib import Path


def borrowing_venv(folder):
    """Make one that sees this one's libraries, but not its Eights. Gives its Python."""
    venv.create(folder, symlinks=True)
    [site_packages] = Path(folder).glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin" / "python"
