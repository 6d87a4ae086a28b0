"""Whatever a release offered by name is still on offer."""

import json
import re
import sys
from pathlib import Path

import pytest

from eights_service.config.settings import variable_names
from tests.support.installs import run
from tests.support.releases import ROOT

pytestmark = pytest.mark.long

SURFACE = Path(__file__).with_name("surface.py")
# Each has a route of its own now. test_upgrade.py shows that they still answer.
SERVED_BUT_NOT_DESCRIBED = (
    "post /v1/tournaments query:dry_run",
    "post /v1/tournaments query:expected_entrants",
    "post /v1/tournaments 200",
    "get /v1/tournaments/{}/standings query:format",
    "get /v1/tournaments/{}/standings 200 text/csv",
)
_READ_BY_THE_INSTALLER_OR_THE_LAUNCHER = {"EIGHTS_CACHE", "EIGHTS_COMPILE"}


def offered(document):
    """Every route's parameters, statuses and fields, with the values that each field may take."""

    def within(path, node, seen):
        if isinstance(node, list):
            for each in node:
                yield from within(path, each, seen)
        if not isinstance(node, dict):
            return
        if (reference := node.get("$ref")) and reference not in seen:
            _, _, section, name = reference.split("/")
            yield from within(path, document["components"][section][name], {*seen, reference})
        if "in" in node:
            yield (path := f"{path} {node['in']}:{node['name']}")
        yield from (f"{path} = {value}" for value in node.get("enum", ()))
        for named in ("properties", "responses", "content"):
            for name, inner in node.get(named, {}).items():
                yield f"{path} {name}"
                yield from within(f"{path} {name}", inner, seen)
        for unnamed in ("parameters", "requestBody", "schema", "items", "allOf", "anyOf", "oneOf"):
            yield from within(path, node.get(unnamed), seen)

    found = set()
    for route, methods in {**document.get("paths", {}), **document.get("webhooks", {})}.items():
        for method, operation in methods.items():
            found.update(within(f"{method} {re.sub('{.*?}', '{}', route)}", operation, set()))
    return found


def test_its_commands_flags_and_python_api(release):
    then, now = (set(run(python, "-P", SURFACE).splitlines()) for python in (release.python, sys.executable))

    assert {"eights play --games", "eights.client.Client.standings(wait) is optional"} <= then
    assert sorted(then - now) == []


@pytest.mark.parametrize("document", ["openapi/openapi.json", "openapi/bot-protocol.json"])
def test_its_routes_and_fields(release, document):
    then, now = (offered(json.loads((root / document).read_bytes())) for root in (release.source, ROOT))

    assert len(then) > 20
    assert sorted(line for line in then - now if not line.startswith(SERVED_BUT_NOT_DESCRIBED)) == []


def test_its_settings(release):
    manual = "".join((release.source / "docs" / page).read_text() for page in ("server.md", "api.md"))
    then = set(re.findall(r"^\| `(EIGHTS_\w+|\w+_URL)` \|", manual, re.MULTILINE))

    assert {"DATABASE_URL", "EIGHTS_MAX_ENTRANTS"} <= then
    assert then - set(variable_names()) == _READ_BY_THE_INSTALLER_OR_THE_LAUNCHER
