"""Earlier releases, built from the repository's history."""

import subprocess
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.installs import borrowing_venv, run

RELEASES = [
    "5692146",
]
"""The commit of each release whose data, seeds and programs today's code must still serve."""

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Release:
    source: Path
    python: Path

    @property
    def eights(self):
        return self.python.with_name("eights")

    @property
    def eights_server(self):
        return self.python.with_name("eights-server")


def build(commit, folder, *, compiled=False):
    """Install it on its own pins. Only those that have moved since are fetched."""
    release = Release(folder / "source", borrowing_venv(folder / "venv"))
    _extract(commit, release.source)
    options = ["--no-build-isolation", "--no-deps", "--ignore-installed"]
    pins = _not_installed(release.source / "requirements.txt")
    install = [release.python, "-m", "pip", "install", *options, *pins, release.source]
    run(*install, EIGHTS_COMPILE=str(compiled))
    engine = run(release.python, "-c", "import eights.engine.round as engine; print(engine.__file__)").strip()
    assert engine.startswith(str(folder))
    assert engine.endswith(".py") != compiled, f"{commit} was not compiled. Is there a C compiler?"
    return release


def _extract(commit, folder):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, f"This takes a clone with its whole history. {archive.stderr.decode()}"
    folder.mkdir()
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)


def _not_installed(requirements):
    installed = {(canonicalize_name(each.name), f"=={each.version}") for each in distributions()}
    pins = [Requirement(line) for line in requirements.read_text().splitlines() if not line.startswith("#")]
    return [str(pin) for pin in pins if (canonicalize_name(pin.name), str(pin.specifier)) not in installed]
