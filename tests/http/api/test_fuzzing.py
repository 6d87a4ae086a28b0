"""No input gives a 500, and no answer departs from the OpenAPI document.

For a longer run: FUZZ_EXAMPLES=200 FUZZ_SEED=2 pytest tests/http/api/test_fuzzing.py
"""

import json
import os
import re
import socket
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from flask import request, request_finished

from eights_service.config.settings import Settings
from eights_service.operations.setup import prepare
from eights_service.store.workers import Worker, beat
from tests.http.api.conftest import LOOPBACK
from tests.support.apps import serving_app
from tests.support.servers import Server, serving
from tests.support.worlds import World

AWKWARD_TEXT = [
    "\x00",
    "a\ud800",
    "9" * 5000,
    "greedy@" + "9" * 30,
    "greedy@²",
    "٣",
    "-1",
    "1-" + "9" * 19,
    "%s'",
]
AWKWARD_JSON = [
    *AWKWARD_TEXT[:5],
    2**31,
    2**63,
    -(2**63),
    10**400,
    1e308,
    None,
    [None],
    {"\x00": 1},
    {"a": 2**70},
]


@pytest.fixture(scope="module")
def world(stores, tmp_path_factory):
    """Its games are played, and then its workers are gone: nothing that is made up here is run or called."""
    settings = {"DATABASE_URL": stores.migrated_database(), "EIGHTS_WORKERS": 1}
    with serving(Server(tmp_path_factory.mktemp("fuzzed"), settings)) as server:
        world = World(server)
        world.open, world.draft = world.new_open(), world.new_scheduled()
        world.spare_bot, world.spare_tournament = world.new_bot(), world.new_scheduled()
    return world


@pytest.fixture(scope="module")
def app(world, stores):
    settings = Settings(database_url=world.server.database_url, redis_url=stores.redis.url)
    options = {"admin_token": world.admin.token, "bot_networks": LOOPBACK, "max_waiters": 0}
    look_up = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "No made-up name is looked up")
        return look_up(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch, serving_app(settings, **options) as app:
        patch.setattr(socket, "getaddrinfo", only_loopback)
        with app.ctx.db.connection() as conn:
            beat(conn, Worker("takes no job", 1, 1, None), seconds=86_400)
        world.endpoint = app.admin.post(
            "/v1/bots", json={"name": "remote", "url": "http://127.0.0.1:9"}
        ).json()["name"]
        world.dialler = app.admin.post("/v1/bots", json={"name": "dialler", "connect": True}).json()["name"]
        world.practice = app.admin.post("/v1/practice", json={"opponents": ["greedy"]}).json()["id"]
        app.statuses = defaultdict(set)

        def watch(_, response):
            if request.endpoint and request.method != "OPTIONS":
                app.statuses[request.endpoint].add(response.status_code)
            if request.path.endswith("/token"):
                prepare(app.ctx)  # The run must stay signed in after it renews its own token.

        with request_finished.connected_to(watch, app.flask):
            yield app


def awkward_requests(document, world):
    """For each place in each route where a value goes, a request with an awkward value there."""
    ids = {"tournaments": world.open, "matches": world.match, "games": world.game, "bots": world.fault}
    ids |= {"groups": world.school.id, "practice": world.practice}
    sound_body = {
        "name": "awkward",
        "source": "pass",
        "bot": "greedy",
        "reason": "x",
        "code": world.invite["code"],
    }
    sound_body["entrants"] = ["greedy", "random"]
    for template, methods in document["paths"].items():
        sound = {"id": ids.get(template.removeprefix("/v1/").partition("/")[0], "1")}
        sound |= {
            "name": world.endpoint,
            "bot": "greedy",
            "number": 1,
            "team": world.school.team,
            "webhook": 1,
        }
        path = template.format_map(sound)
        for method, operation in methods.items():
            if method == "parameters":
                continue
            reference = re.search(r"schemas/(\w+)", json.dumps(operation.get("requestBody")))
            fields = document["components"]["schemas"][reference[1]]["properties"] if reference else {}
            body = {name: value for name, value in sound_body.items() if name in fields}
            for text in AWKWARD_TEXT:
                encoded = "".join(f"%{byte:02X}" for byte in text.encode(errors="surrogatepass"))
                for place in re.findall(r"{(\w+)}", template):
                    yield method, template.format_map(sound | {place: encoded}), body
                for parameter in operation["parameters"]:
                    if parameter["in"] == "query":
                        yield method, f"{path}?{parameter['name']}={encoded}", body
            for name, field in fields.items():
                for value in AWKWARD_JSON:
                    yield method, path, body | {name: [value] if field.get("type") == "array" else value}


def test_no_awkward_value_in_any_place_gives_a_500(app, world):
    client, headers = app.flask.test_client(), dict(app.admin.headers)
    requests = list(awkward_requests(client.get("/openapi.json").json, world))
    failures = [
        f"{method} {path[:100]} {body!r:.200}"
        for method, path, body in requests
        if client.open(path, method=method, data=json.dumps(body), headers=headers).status_code >= 500
    ]
    assert len(requests) > 1000
    assert failures == []


def test_schemathesis_finds_nothing(app, world, tmp_path):
    known = ("bot", "endpoint", "finished", "scheduled", "open", "match", "game", "fault")
    known += ("spare_bot", "spare_tournament", "draft", "ladder", "knockout", "dialler", "practice")
    variables = {name.upper(): world[name] for name in known} | {"CODE": world.invite["code"]}
    school = world.school
    variables |= {"GROUP": school.id, "STUDENT": school.student.name, "TEAM": school.team, "LAB": school.cup}
    app.statuses.clear()
    run = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "--no-color"),
            *("--config-file", Path(__file__).with_name("schemathesis.toml")),
            *("run", f"{app.url}/openapi.json", "--checks", "all", "--suppress-health-check", "all"),
            *("--header", f"Authorization: Bearer {app.admin_token}"),
            *("--seed", os.environ.get("FUZZ_SEED", "1")),
            *("--max-examples", os.environ.get("FUZZ_EXAMPLES", "5")),
        ],
        env=os.environ | variables,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    print(run.stdout[-600:])
    assert run.returncode == 0, run.stdout + run.stderr
    # A run that was signed out, or met only 404s, would find nothing too.
    unreached = [endpoint for endpoint, statuses in app.statuses.items() if min(statuses) >= 300]
    print("Never answered with success:", unreached)
    # About a quarter need what no generator makes up: a legal move, a class list, a sign-in link.
    assert len(unreached) < 0.4 * len(app.statuses)
