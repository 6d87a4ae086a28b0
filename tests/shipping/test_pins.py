import re
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = PYPROJECT["project"]


def lines(file):
    return [line for line in (ROOT / file).read_text().splitlines() if not line.startswith("#")]


def pins(file):
    """The versions that the file installs on this machine."""
    return {
        canonicalize_name(pin.name): str(pin.specifier).removeprefix("==")
        for pin in map(Requirement, lines(file))
        if not pin.marker or pin.marker.evaluate()
    }


def needed(requirements, extra=""):
    """The requirements that apply here, and all that their installed releases need in turn."""
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
            yield requirement
            for wanted in ("", *requirement.extras):
                yield from needed(requires(requirement.name) or [], wanted)


@pytest.mark.parametrize("file", ["requirements.txt", "requirements-test.txt"])
def test_each_line_is_an_exact_pin_with_no_host_or_path(file):
    assert [line for line in lines(file) if not re.fullmatch(r"[\w-]+==[\w.]+( ; [^/]+)?", line)] == []


def test_the_pins_are_exactly_what_the_project_needs():
    pinned, wanted = pins("requirements.txt"), list(needed(PROJECT["dependencies"]))
    assert {canonicalize_name(each.name) for each in wanted} == set(pinned)
    assert [each for each in wanted if pinned[canonicalize_name(each.name)] not in each.specifier] == []


def test_the_test_pins_hold_the_same_releases_and_every_tool():
    pinned = pins("requirements-test.txt")
    assert pins("requirements.txt").items() <= pinned.items()
    extras = [each for extra in PROJECT["optional-dependencies"].values() for each in extra]
    for tool in map(Requirement, extras + PYPROJECT["build-system"]["requires"]):
        if tool.name != PROJECT["name"]:
            assert pinned[canonicalize_name(tool.name)] in tool.specifier


def test_the_command_and_the_engine_import_only_what_windows_installs():
    windows = {"sys_platform": "win32", "platform_machine": "ARM64"}
    there = {
        canonicalize_name(pin.name)
        for pin in map(Requirement, lines("requirements.txt"))
        if not pin.marker or pin.marker.evaluate(windows)
    }
    lacking = {
        module
        for module, owners in packages_distributions().items()
        if canonicalize_name(owners[0]) in pins("requirements.txt").keys() - there
    }
    source = "".join(file.read_text() for file in (ROOT / "core").rglob("*.py"))
    imported = set(re.findall(r"^\s*(?:import|from) (\w+)", source, re.MULTILINE))

    assert "psycopg" in lacking
    assert imported & lacking <= {"py_landlock", "pyseccomp", "quickjs", "_quickjs"}, "each is optional there"
