import http.client
import io
import json
import re
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

import pytest

from eights_service.config.limits import Limits, setting_name
from eights_service.http import uploading
from eights_service.http.rates import RateLimiter
from eights_service.model.errors import TooManyRequests
from eights_service.model.users import User
from eights_service.operations.context import Context
from tests.support.apps import problem
from tests.support.clients import HttpClient
from tests.support.waiting import wait_until

SOURCE = "def play(view):\n    return view.legal_moves[0]\n"
ADA, GRACE = User(101, "ada", "player"), User(102, "grace", "player")


def submit(client, name, source=SOURCE):
    return client.post("/v1/bots", json={"name": name, "source": source})


def test_the_docs_state_every_limit_with_its_default():
    page = (Path(__file__).parents[3] / "docs" / "api.md").read_text()
    stated = dict(re.findall(r"^\| `(EIGHTS_MAX_\w+)` \| ([\d,]+)", page, re.MULTILINE))
    assert stated == {setting_name(limit.name): f"{limit.default:,}" for limit in fields(Limits)}


def test_sizes_are_refused_just_past_their_limits_however_they_are_sent(start_app):
    admin = start_app(max_body_bytes=1000, max_upload_bytes=5000, max_unpacked_bytes=8000).admin

    def refusal(answer, status=413):
        return re.search(r"EIGHTS_\w+|limit", problem(answer, status)["detail"])[0]

    def upload(content):
        return admin.post("/v1/bots", files={"name": (None, "big"), "file": ("big", content)})

    assert admin.post("/v1/invites", data=b"{}".ljust(1000)).status_code == 201
    assert refusal(admin.post("/v1/invites", data=b"{}".ljust(1001))) == "EIGHTS_MAX_BODY_BYTES"
    assert refusal(admin.post("/v1/invites", data=iter([b"{}", b" " * 5000]))) == "EIGHTS_MAX_BODY_BYTES"

    assert upload(SOURCE.ljust(5000, "#")).status_code == 201
    assert submit(admin, "big", SOURCE.ljust(5000, "#")).status_code == 201
    for size in 5001, 50_000:
        assert refusal(upload(SOURCE.ljust(size, "#"))) == "EIGHTS_MAX_UPLOAD_BYTES"
        assert refusal(submit(admin, "big", SOURCE.ljust(size, "#"))) == "EIGHTS_MAX_UPLOAD_BYTES"
    assert refusal(admin.post("/v1/bots", data=json.dumps([[]] * 1000))) == "EIGHTS_MAX_BODY_BYTES"

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bot.py", SOURCE.ljust(8001, "#"))
    assert refusal(upload(packed.getvalue()), 422) == "limit"


@pytest.mark.parametrize(("token", "cause"), [(None, "EIGHTS_MAX_UPLOAD_BYTES"), ("mistyped", "token")])
def test_a_client_that_sends_everything_before_it_reads_still_gets_its_refusal(server, token, cause):
    headers = {"Authorization": f"Bearer {token or server.admin_token}"}
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=120)) as client:
        client.request("POST", "/v1/bots", bytes(2 * Limits().max_upload_bytes), headers)
        assert cause in json.load(client.getresponse())["detail"]


def test_a_players_large_uploads_take_turns_and_keep_nobody_else_out(start_app, monkeypatch):
    monkeypatch.setattr(uploading, "LONGEST_WAIT_SECONDS", 1)
    app = start_app(max_body_bytes=1000)
    eager, other = app.player(), app.player()
    large, go_on = SOURCE + "#" * 2000, threading.Event()

    def send_slowly(name):
        def body():
            yield b" "
            go_on.wait()
            yield json.dumps({"name": name, "source": large}).encode()

        return eager.post("/v1/bots", data=body())

    with ThreadPoolExecutor() as senders:
        slow = [senders.submit(send_slowly, name) for name in ("first", "second")]
        try:
            wait_until(lambda: submit(eager, "greedy", large).status_code == 429)
            assert submit(eager, "third", large).headers["Retry-After"]
            assert submit(eager, "small").status_code == submit(other, "other", large).status_code == 201
        finally:
            go_on.set()

    assert [each.result().status_code for each in slow] == [201, 201]
    assert submit(eager, "third", large).status_code == 201


def test_a_player_has_only_so_many_bots_even_when_they_come_at_once(start_app):
    app = start_app(max_bots_per_player=2)
    player = app.player()
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda n: submit(HttpClient(app.url, player.token), f"b{n}"), range(6)))
    assert sorted(answer.status_code for answer in answers) == [201, 201, 409, 409, 409, 409]
    assert "EIGHTS_MAX_BOTS_PER_PLAYER" in problem(submit(player, "third"), 409)["detail"]

    kept, retired = (answer.json()["name"] for answer in answers if answer.ok)
    assert submit(player, kept).json()["version"] == 2
    player.delete(f"/v1/bots/{retired}")
    assert submit(player, "third").status_code == 201
    problem(submit(player, retired), 409)
    assert [submit(app.admin, f"a{n}").status_code for n in range(3)] == [201] * 3


@pytest.mark.parametrize(
    ("limit", "value"), [("max_versions_per_player", 2), ("max_source_bytes_per_player", 2 * len(SOURCE))]
)
def test_a_player_stores_only_so_much(start_app, limit, value):
    player = start_app(**{limit: value}).player()
    assert [submit(player, name).status_code for name in "ab"] == [201, 201]
    assert setting_name(limit) in problem(submit(player, "a"), 409)["detail"]
    assert player.get("/v1/bots/a").json()["version"] == 1


def test_past_the_rate_the_answer_is_429_with_retry_after(start_app):
    app = start_app(max_player_requests_per_minute=3, max_address_requests_per_minute=3)
    for client in app.player(), HttpClient(app.url, "a-guess"):
        # Seven requests put four in one minute, wherever the minute ends.
        refused = [answer for _ in range(7) if (answer := client.get("/v1/bots")).status_code == 429]
        assert "REQUESTS_PER_MINUTE" in problem(refused[0], 429)["detail"]
        assert 1 <= int(refused[0].headers["Retry-After"]) <= 60
    assert app.player().get("/v1/bots").status_code == 200
    assert {app.admin.get("/v1/bots").status_code for _ in range(7)} == {200}


def admitted(limiters, user, requests):
    count = 0
    for number in range(requests):
        try:
            limiters[number % len(limiters)].admit(user, "192.0.2.1")
            count += 1
        except TooManyRequests:
            pass
    return count


def test_a_class_of_500_behind_one_address_does_not_trip_the_rate(ctx):
    limiter = RateLimiter(ctx, clock=lambda: 0)
    twice_a_second = 120
    assert admitted([limiter], None, 500 * twice_a_second) == 500 * twice_a_second
    for number in range(500):
        assert admitted([limiter], User(number, "student", "player"), twice_a_second) == twice_a_second


def test_the_rate_is_one_for_all_processes_and_starts_again_each_minute(ctx):
    now, limit = [0], ctx.settings.limits.max_player_requests_per_minute
    limiters = [RateLimiter(ctx, clock=lambda: now[0]) for _ in range(3)]
    assert limit * 0.95 <= admitted(limiters, ADA, 3 * limit) <= limit * 1.1
    assert admitted(limiters, GRACE, 10) == 10
    now[0] = 60
    assert admitted(limiters, ADA, 10) == 10


def test_with_redis_away_the_rate_still_holds_and_bots_are_still_accepted(start_app, settings, tmp_path):
    away = f"unix://{tmp_path}/none.sock"
    limiter = RateLimiter(Context(replace(settings, redis_url=away)), clock=lambda: 0)
    limit = settings.limits.max_player_requests_per_minute
    assert admitted([limiter], ADA, limit + 100) == limit
    assert submit(start_app(redis_url=away).player(), "patient").status_code == 201
