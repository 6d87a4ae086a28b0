"""Who may use each route. Every answer must also fit the OpenAPI document, and hold no secret of another."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import schemathesis

from eights_service.config.settings import Settings
from eights_service.http.app import create_app
from eights_service.store.database import connect
from tests.http.api.access_table import TABLE
from tests.support.apps import problem, serving_app
from tests.support.clients import HttpClient
from tests.support.worlds import World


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
    return client.request(
        *request.split(maxsplit=1), data=json.dumps(body) if isinstance(body, dict) else body
    )


def callers(row, world):
    if row.request == "POST /v1/me/token":
        second_admin = world.admin.post("/v1/users", json={"name": world.new_name(), "role": "admin"}).json()
        spare = (
            world.server.player(),
            world.server.player(),
            HttpClient(world.server.url, second_admin["token"]),
        )
        return world.server.anonymous, *spare
    if row.in_group:
        return world.server.anonymous, world.other, world.school.student, world.school.staff, world.admin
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

    described = document.find_operation_by_path(*request.partition("?")[0].split(maxsplit=1))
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
                assert send(closed.anonymous, request, body).status_code == row.statuses[0], request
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
