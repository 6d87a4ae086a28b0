"""Who may use each route. Every answer must also fit the OpenAPI document, and hold no secret of another."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import schemathesis

from eights_service.config.settings import Settings
from eights_service.http.app import create_app
from eights_service.store.database import connect
from tests.support.apps import problem, serving_app
from tests.support.clients import HttpClient
from tests.support.worlds import World

# What anonymous, another player, the owner and an admin are answered.
ANYONE = (200, 200, 200, 200)
ADMINS_SEE = (404, 404, 404, 200)
ORGANISERS_SEE = (404, 404, 200, 200)
UNREVEALED = (403, 403, 200, 200)
PRIVATE_WHOLE = (404, 404, 403, 200)


def players(status=200):
    return 401, status, status, status


def owner(status=200):
    return 401, 403, status, status


def admin(status=200):
    return 401, 403, 403, status


@dataclass
class Row:
    request: str
    statuses: tuple
    body: object = None
    needs_no_token: bool = False
    """Even with EIGHTS_PUBLIC_READ=false."""


NAMED = {"name": "{new_name}"}
RULING = {"bot": "greedy", "reason": "For the test."}

TABLE = [
    Row("GET /health", ANYONE, needs_no_token=True),
    Row("GET /metrics", ANYONE),
    Row("GET /openapi.json", ANYONE, needs_no_token=True),
    Row("GET /docs", ANYONE, needs_no_token=True),
    Row("GET /docs/start.js", ANYONE, needs_no_token=True),
    Row("GET /docs/assets/swagger-ui.css", ANYONE, needs_no_token=True),
    Row("GET /v1/rulesets", ANYONE),
    Row("GET /v1/rulesets/classic", ANYONE),
    # Users
    Row("GET /v1/me", players()),
    Row("POST /v1/me/token", players()),
    Row("GET /v1/users", admin()),
    Row("POST /v1/users", admin(201), NAMED),
    Row("POST /v1/users/roster", admin(), "name\n{new_name}"),
    Row("GET /v1/users/{owner.name}", admin()),
    Row("PATCH /v1/users/{owner.name}", admin(), {"disabled": False}),
    Row("POST /v1/users/{new_user}/token", admin()),
    Row("GET /v1/invites", admin()),
    Row("POST /v1/invites", admin(201)),
    Row("GET /v1/invites/{invite[id]}", admin()),
    Row("DELETE /v1/invites/{new_invite}", admin(204)),
    Row("POST /v1/signup", (201,) * 4, NAMED | {"code": "{invite[code]}"}, needs_no_token=True),
    # Bots
    Row("GET /v1/bots?limit=1000", ANYONE),
    Row("POST /v1/bots", players(201), NAMED | {"source": "pass"}),
    Row("POST /v1/bots", (401, 409, 201, 409), {"name": "{rejected}", "source": "{mark}"}),
    Row("GET /v1/bots/{bot}", ANYONE),
    Row("GET /v1/bots/{rejected}@1", ANYONE),
    Row("GET /v1/bots/{endpoint}", ANYONE),
    Row("PATCH /v1/bots/{endpoint}", owner(), {"batch_size": 2}),
    Row("DELETE /v1/bots/{new_bot}", owner(204)),
    Row("POST /v1/bots/{endpoint}/recheck", owner()),
    Row("POST /v1/bots/{bot}/poll", (401, 403, 409, 403), {}),
    Row("GET /v1/bots/{rejected}/versions", ANYONE),
    Row("GET /v1/bots/{endpoint}/versions", ANYONE),
    Row("GET /v1/bots/{bot}/versions/1/source", owner()),
    Row("GET /v1/bots/{bot}/logs", owner()),
    Row("GET /v1/bots/{bot}/faults", owner()),
    Row("GET /v1/bots/{bot}/faults/{fault}", owner()),
    Row("GET /v1/bots/greedy/faults/{fault}", (401, 403, 403, 404)),
    # Tournaments
    Row("GET /v1/tournaments", ANYONE),
    Row(
        "POST /v1/tournaments", players(201), NAMED | {"entrants": ["greedy", "random"], "games_per_match": 2}
    ),
    Row("POST /v1/forecasts", (401, 422, 200, 200), NAMED | {"entrants": ["{bot}", "random"]}),
    Row("POST /v1/tournaments", admin(201), NAMED | {"open": True}),
    Row("GET /v1/tournaments/{finished}", ANYONE),
    Row("GET /v1/tournaments/{scheduled}", ANYONE),
    Row("PATCH /v1/tournaments/{new_scheduled}", owner(), NAMED),
    Row("DELETE /v1/tournaments/{new_open}", admin(204)),
    Row("DELETE /v1/tournaments/{new_finished}", owner(204)),
    Row("POST /v1/tournaments/{new_scheduled}/start", owner()),
    Row("POST /v1/tournaments/{new_scheduled}/cancel", owner()),
    Row("POST /v1/tournaments/{finished}/retry", admin(409)),
    Row("POST /v1/tournaments/{new_open}/entrants", (401, 422, 201, 201), {"bot": "{bot}"}),
    Row("POST /v1/tournaments/{scheduled}/entrants", admin(201), {"bot": "{bot}"}),
    Row("DELETE /v1/tournaments/{new_joined}/entrants/{bot}", owner(204)),
    Row("POST /v1/tournaments/{new_finished}/disqualifications", admin(201), RULING),
    Row("DELETE /v1/tournaments/{new_disqualified}/disqualifications/greedy", admin(204)),
    Row("POST /v1/tournaments/{new_finished}/redeals", admin(201), RULING),
    Row("GET /v1/tournaments/{finished}/gradebook.csv", admin()),
    Row("GET /v1/tournaments/{finished}/sources.zip", admin()),
    # Results
    Row("GET /v1/tournaments/{finished}/standings", ANYONE),
    Row("GET /v1/tournaments/{finished}/crosstable", ANYONE),
    Row("GET /v1/tournaments/{finished}/matches", ANYONE),
    Row("GET /v1/tournaments/{finished}/rounds.csv", ANYONE),
    Row("GET /v1/tournaments/{finished}/games.jsonl", ANYONE),
    Row("GET /v1/matches/{match}", ANYONE),
    Row("GET /v1/matches/{match}/games", ANYONE),
    Row("GET /v1/games/{game}", ANYONE),
    Row("GET /v1/games/{game}/replay", ANYONE),
    # Ladders and knockouts
    Row("GET /v1/tournaments/{ladder}/history", ANYONE),
    Row("POST /v1/tournaments/{new_ladder}/end", owner()),
    Row("GET /v1/tournaments/{knockout}/bracket", ANYONE),
    Row("POST /v1/tournaments/{knockout}/reveal", owner(), {"all": True}),
    # The owner's knockout, whose results are not revealed
    Row("GET /v1/tournaments/{hidden}/bracket", ANYONE),
    Row("GET /v1/tournaments/{hidden}/standings", ANYONE),
    Row("GET /v1/tournaments/{hidden}/crosstable", UNREVEALED),
    Row("GET /v1/tournaments/{hidden}/matches", UNREVEALED),
    Row("GET /v1/tournaments/{hidden}/rounds.csv", UNREVEALED),
    Row("GET /v1/tournaments/{hidden}/games.jsonl", UNREVEALED),
    Row("GET /v1/matches/{hidden_match}", ORGANISERS_SEE),
    Row("GET /v1/matches/{hidden_match}/games", ORGANISERS_SEE),
    Row("GET /v1/games/{hidden_game}/replay", ORGANISERS_SEE),
    # A private tournament, in which the owner has a bot
    Row("GET /v1/tournaments/{private}", (404, 404, 200, 200)),
    Row("GET /v1/tournaments/{private}/standings", (404, 404, 200, 200)),
    Row("GET /v1/tournaments/{private}/crosstable", PRIVATE_WHOLE),
    Row("GET /v1/tournaments/{private}/history", (404, 404, 409, 409)),
    Row("GET /v1/tournaments/{private}/bracket", (404, 404, 403, 409)),
    Row("GET /v1/tournaments/{private}/matches", PRIVATE_WHOLE),
    Row("GET /v1/tournaments/{private}/rounds.csv", PRIVATE_WHOLE),
    Row("GET /v1/tournaments/{private}/games.jsonl", PRIVATE_WHOLE),
    Row("GET /v1/matches/{private_match}", ADMINS_SEE),
    Row("GET /v1/matches/{private_match}/games", ADMINS_SEE),
    Row("GET /v1/games/{private_game}", ADMINS_SEE),
    Row("GET /v1/games/{private_game}/replay", ADMINS_SEE),
]


class NotABot(BaseHTTPRequestHandler):
    """Fails admission with an error page, which quotes the address that was asked for."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_error(404, explain=self.path)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def world(server):
    with HTTPServer(("127.0.0.1", 0), NotABot) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        world = World(server)
        world.register_endpoint(f"http://127.0.0.1:{listener.server_port}")
        yield world
        listener.shutdown()


@pytest.fixture(scope="module")
def document(server):
    return schemathesis.openapi.from_dict(server.anonymous.get("/openapi.json").json())


def filled(template, world):
    if isinstance(template, dict):
        return {key: filled(value, world) for key, value in template.items()}
    if isinstance(template, list):
        return [filled(value, world) for value in template]
    return template.format_map(world) if isinstance(template, str) else template


def send(client, request, body):
    return client.request(*request.split(), data=json.dumps(body) if isinstance(body, dict) else body)


def callers(row, world):
    if row.request == "POST /v1/me/token":
        second_admin = world.admin.post("/v1/users", json={"name": world.new_name(), "role": "admin"}).json()
        spare = (
            world.server.player(),
            world.server.player(),
            HttpClient(world.server.url, second_admin["token"]),
        )
        return world.server.anonymous, *spare
    return world.server.anonymous, world.other, world.owner, world.admin


def secrets_of_all(world):
    return [world.admin.token, world.owner.token, world.other.token, world.invite["code"]]


def secrets_of_the_owner(world):
    return [world.mark, world.url_path, world.secret.removeprefix("whsec_")]


def test_every_route_has_a_row():
    app = create_app(Settings())
    routes = app.url_map.bind("localhost")
    covered = set()
    for row in TABLE:
        method, path = row.request.split()
        covered.add(routes.match(path.partition("?")[0], method)[0])
    # The pages have a table of their own, in tests/http/web.
    assert {endpoint for endpoint in app.view_functions if not endpoint.startswith("web.")} == covered


@pytest.mark.parametrize("row", TABLE, ids=[row.request for row in TABLE])
def test_each_caller_gets_what_the_table_says_and_no_secret_of_another(world, document, row):
    answers = []
    for client in callers(row, world):
        # What a refused request left untouched will do for the next caller.
        if not answers or answers[-1].ok:
            request, body = filled(row.request, world), filled(row.body, world)
        answers.append(send(client, request, body))
    assert tuple(answer.status_code for answer in answers) == row.statuses, [each.text for each in answers]

    described = document.find_operation_by_path(*request.partition("?")[0].split())
    assert described or row.needs_no_token
    for place, answer in enumerate(answers):
        if described:
            described.validate_response(answer)
        hidden = secrets_of_all(world)
        if place < 3 or not answer.ok:
            hidden += [world.seed]
        if place < 2 or not answer.ok:
            hidden += secrets_of_the_owner(world)
        assert [secret for secret in hidden if secret in f"{answer.headers}{answer.text}"] == []


def test_the_owner_does_see_what_the_others_must_not(world):
    for path in f"{world.bot}/logs", f"{world.bot}/faults", f"{world.bot}/versions", f"{world.rejected}@1":
        assert world.mark in world.owner.get(f"/v1/bots/{path}").text
    endpoint = world.owner.get(f"/v1/bots/{world.endpoint}").json()
    assert (endpoint["url"], endpoint["secret"]) == (world.url, world.secret)


def test_without_public_read_nothing_is_shown_without_a_token(world):
    server = world.server
    settings = Settings(database_url=server.database_url, redis_url=server.redis_url)
    with serving_app(settings, public_read=False, admin_token=server.admin_token) as closed:
        for row in TABLE:
            if row.statuses[0] == 401:
                continue
            request, body = filled(row.request, world), filled(row.body, world)
            if row.needs_no_token:
                assert send(closed.anonymous, request, body).ok, request
            else:
                problem(send(closed.anonymous, request, body), 401)
                assert (
                    send(HttpClient(closed.url, world.other.token), request, body).status_code
                    == row.statuses[1]
                )


def test_no_secret_reaches_the_log_or_an_error_even_when_sent_in_the_wrong_place(world):
    token, url, secret = world.owner.token, world.url, world.secret
    refusals = [
        world.server.anonymous.get(f"/v1/me?token={token}"),
        world.owner.get(f"/v1/me?token={token}"),
        world.server.anonymous.get("/v1/me", headers={"Authorization": token}),
        world.server.anonymous.get("/v1/me", headers={"Authorization": f"Bearer {token}x"}),
        world.owner.post("/v1/bots", json={"name": "misplaced", "url": f"{url} ", "secret": secret}),
        world.owner.post("/v1/bots", json={"name": "misplaced", "url": url, "secret": f"{secret}!"}),
        world.owner.post("/v1/bots", data=f'{{"url": "{url}", "secret": "{secret}"'),
        world.admin.post("/v1/tournaments", json={"name": "Open", "open": True, "seed": world.seed}),
    ]
    assert not any(answer.ok for answer in refusals)
    with connect(world.server.database_url) as conn:
        seeds = [seed for (seed,) in conn.execute("SELECT seed FROM tournaments WHERE length(seed) >= 16")]
    assert world.finished in world.server.log
    said = world.server.log + "".join(answer.text for answer in refusals)
    assert [
        each for each in secrets_of_all(world) + secrets_of_the_owner(world) + seeds if each in said
    ] == []
