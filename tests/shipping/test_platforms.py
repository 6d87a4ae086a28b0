"""On an author's Windows or macOS, everything that the install needs has a wheel. It asks PyPI."""

import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.installs import run

pytestmark = pytest.mark.long

ROOT = Path(__file__).parents[2]

# By pip's name for it: what `sys.platform` and `platform.machine()` say there.
PLATFORMS = {
    "win_amd64": ("win32", "AMD64"),
    "win_arm64": ("win32", "ARM64"),
    "macosx_14_0_arm64": ("darwin", "arm64"),
    "macosx_14_0_x86_64": ("darwin", "x86_64"),
}
TO_BUILD_FROM_SOURCE = {"ast-serialize", "mypy", "pathspec", "setuptools"}


def pins(file):
    return [Requirement(line) for line in (ROOT / file).read_text().splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_pin_has_a_wheel(platform, python, tmp_path):
    # pip judges markers by the machine that it runs on, whatever --platform says.
    system, machine = PLATFORMS[platform]
    there = {"sys_platform": system, "platform_machine": machine, "python_full_version": f"{python}.0"}
    needed = [pin for pin in pins("requirements.txt") if not pin.marker or pin.marker.evaluate(there)]
    needed += [pin for pin in pins("requirements-test.txt") if pin.name in TO_BUILD_FROM_SOURCE]
    target = [
        "--platform",
        platform,
        "--python-version",
        python,
        "--only-binary",
        ":all:",
        "--target",
        tmp_path,
    ]

    wanted = [f"{pin.name}{pin.specifier}" for pin in needed]
    said = run(sys.executable, "-m", "pip", "install", "--dry-run", "--no-deps", *target, *wanted)

    assert len(said.rpartition("Would install")[2].split()) == len(wanted)
