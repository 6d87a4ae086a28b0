import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from eights_service.http.api.plumbing import waiting
from tests.support.apps import problem, serving_app
from tests.support.clients import HttpClient
from tests.support.stores import running_stores

SOURCE = "def play(view):\n    return view.legal_moves[0]\n"


@pytest.mark.parametrize("content_type", [None, "application/x-www-form-urlencoded", "text/plain"])
def test_json_is_read_whatever_the_content_type_says(app, content_type):
    body = json.dumps({"note": "a=b&c"})
    answer = app.admin.post("/v1/invites", data=body, headers={"Content-Type": content_type})
    assert answer.json()["note"] == "a=b&c"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_is_read_as_windows_saves_it(app, encoding):
    assert app.admin.post("/v1/invites", data='{"note": "Zoë"}'.encode(encoding)).json()["note"] == "Zoë"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (b"{name: 'x'}", "line 1, column 2. Names and text go in double quotes"),
        (b"name=x", "with curl: -d"),
        (b'{"name": NaN}', "NaN is not a number"),
        (b'{"name": "\xff"}', "not UTF-8"),
        (b'{"name": ' + b"9" * 5000 + b"}", "too many digits"),
        (b'{"name": ' + b"[" * 16 + b"]" * 16 + b"}", "EIGHTS_MAX_JSON_DEPTH"),
        (b"[" * 200_000 + b"]" * 200_000, "EIGHTS_MAX_JSON_DEPTH"),
    ],
    ids=["bare words", "form", "nan", "bytes", "digits", "deep", "very deep"],
)
def test_a_body_that_is_not_json_is_refused_with_advice(app, body, said):
    assert said in problem(app.admin.post("/v1/users", data=body), 400)["detail"]


def test_a_form_sent_to_a_json_route_is_refused_with_advice(app):
    assert "takes JSON" in problem(app.admin.post("/v1/users", files={"name": (None, "x")}), 400)["detail"]


@pytest.mark.parametrize(
    ("body", "field", "said"),
    [
        ('{"max_use": 1}', "max_use", "Unknown field. The fields are: note, max_uses, expires_at, group."),
        ('{"_schema": 1}', "body", "Unknown field"),
        ("[]", "body", "JSON object"),
        ("null", "body", "JSON object"),
        ('{"note": "a", "note": "b"}', "note", "more than once"),
        ('{"note": "a\\u0000"}', "note", "NUL"),
        ('{"note": ["\\ud800"]}', "note.0", "surrogate"),
        ('{"\\ud800": 1, "\\ud800": 2}', "\ud800", "more than once"),
        ('{"note": 5}', "note", "string"),
        ('{"max_uses": "5"}', "max_uses", "whole number"),
        ('{"max_uses": true}', "max_uses", "whole number"),
        ('{"max_uses": 1.5}', "max_uses", "whole number"),
        ('{"max_uses": 1e999}', "max_uses", "whole number"),
        ('{"max_uses": 2147483648}', "max_uses", "2147483647"),
        ('{"expires_at": "2999-01-01T10:00:00"}', "expires_at", "no offset"),
        ('{"expires_at": "2999-02-30T10:00:00Z"}', "expires_at", "no such date"),
        ('{"expires_at": "9999-12-31T23:59:59-10:00"}', "expires_at", "no such date"),
        ('{"expires_at": "tomorrow"}', "expires_at", "RFC 3339"),
    ],
)
def test_a_wrong_field_is_named_and_nothing_is_stored(app, body, field, said):
    before = app.sql("SELECT count(*) FROM invites")
    assert said in problem(app.admin.post("/v1/invites", data=body), 422)["errors"][field]
    assert app.sql("SELECT count(*) FROM invites") == before


def test_the_fields_beside_a_file_are_read_as_its_query(app):
    def send(query="", **fields):
        return app.admin.post(f"/v1/users/roster?{query}", files={"file": "name\nBeside File\n"}, data=fields)

    assert "more than once" in problem(send("format=json", format="json"), 422)["errors"]["format"]
    assert "Unknown field" in problem(send(formt="json"), 422)["errors"]["formt"]
    assert send(format="json").headers["Content-Type"] == "application/json"


def test_a_time_comes_back_as_the_same_moment_in_utc(app):
    made = app.admin.post("/v1/invites", json={"expires_at": "2999-01-01T10:00:00+05:30"}).json()
    assert made["expires_at"] == "2999-01-01T04:30:00Z"
    assert datetime.fromisoformat(made["created_at"]).tzinfo == UTC


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("limt=5", "limt"),
        ("limit=0", "limit"),
        ("limit=1001", "limit"),
        ("limit=1&limit=2", "limit"),
        ("cursor=x", "cursor"),
        ("cursor=" + "9" * 20, "cursor"),
        ("owner=%00", "owner"),
    ],
)
def test_a_wrong_query_parameter_is_named(app, query, field):
    assert list(problem(app.anonymous.get(f"/v1/bots?{query}"), 422)["errors"]) == [field]


@pytest.mark.parametrize("path", ["/v1/nothing", "/v1/bots/", "/v1//bots", "/v1/bots/a%00b", "/v1/bots/%ff"])
def test_an_unknown_address_is_a_problem(app, path):
    problem(app.anonymous.get(path), 404)


def test_a_wrong_method_is_told_the_right_ones(app):
    answer = app.admin.put("/v1/bots/greedy")
    problem(answer, 405)
    assert answer.headers["Allow"] == "DELETE, GET, HEAD, OPTIONS, PATCH"


@pytest.mark.parametrize("header", ["Bearer wrong", "Bearer", "Basic YTpi", "Bearer caf\xe9"])
def test_a_bad_token_is_refused_even_where_none_is_needed(app, header):
    answer = app.anonymous.get("/v1/bots", headers={"Authorization": header})
    problem(answer, 401)
    assert answer.headers["WWW-Authenticate"] == "Bearer"


def test_following_next_lists_everything_once_and_keeps_the_filter(app):
    owner = app.player("Pagé r&d")
    names = [f"paged-{number}" for number in range(5)]
    for name in names:
        owner.post("/v1/bots", json={"name": name, "source": SOURCE})
        app.admin.post("/v1/bots", json={"name": f"not-{name}", "source": SOURCE})
    pages = [app.anonymous.get("/v1/bots", params={"owner": owner.name, "limit": 2}).json()]
    while pages[-1]["next"]:
        pages.append(app.anonymous.get(pages[-1]["next"]).json())
    assert [[bot["name"] for bot in page["items"]] for page in pages] == [names[:2], names[2:4], names[4:]]


def test_a_page_also_gives_its_cursor_as_a_field(app):
    first = app.anonymous.get("/v1/bots?kind=house&limit=1").json()
    second = app.anonymous.get(f"/v1/bots?kind=house&limit=1&cursor={first['next_cursor']}").json()
    assert second == app.anonymous.get(first["next"]).json() != first
    assert "next_cursor" not in app.anonymous.get("/v1/bots?kind=house").json()


def test_a_full_last_page_has_no_next(app):
    count = len(app.anonymous.get("/v1/bots?kind=house").json()["items"])
    assert app.anonymous.get(f"/v1/bots?kind=house&limit={count}").json()["next"] is None


def test_concurrent_repeats_with_one_key_make_one_version(app):
    player = app.player()

    def submit(_):
        client = HttpClient(app.url, player.token)
        form = {"name": (None, "once"), "file": ("once.py", SOURCE)}
        return client.post("/v1/bots", files=form, headers={"Idempotency-Key": "k"})

    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(submit, range(8)))
    assert {(answer.status_code, answer.text) for answer in answers} == {(201, answers[0].text)}
    assert player.post("/v1/bots", json={"name": "once", "source": SOURCE}).json()["version"] == 2
    assert submit(None).json()["version"] == 1


def test_a_key_belongs_to_one_user_and_one_request(app):
    first, second, key = app.player(), app.player(), {"Idempotency-Key": "1"}
    assert first.post("/v1/bots", json={"name": "key-a", "source": SOURCE}, headers=key).status_code == 201
    assert second.post("/v1/bots", json={"name": "key-b", "source": SOURCE}, headers=key).status_code == 201
    other = first.post("/v1/bots", json={"name": "key-c", "source": SOURCE}, headers=key)
    assert "different request" in problem(other, 422)["errors"]["Idempotency-Key"]


def test_a_key_is_kept_for_a_day(app):
    player = app.player()

    def version(key):
        body = {"name": "daily", "source": SOURCE}
        return player.post("/v1/bots", json=body, headers={"Idempotency-Key": key}).json()["version"]

    def let_pass(time):
        app.sql("UPDATE idempotency_keys SET created_at = created_at - %s::interval", time)

    assert [version("monday-1"), version("monday-2")] == [1, 2]
    let_pass("23 hours")
    assert version("monday-1") == 1
    let_pass("2 hours")
    assert version("monday-1") == 3
    assert not app.sql("SELECT FROM idempotency_keys WHERE key = 'monday-2'")


def test_a_refused_request_does_not_use_up_its_key(app):
    player, key = app.player(), {"Idempotency-Key": "1"}
    problem(player.post("/v1/bots", json={"name": "greedy", "source": SOURCE}, headers=key), 409)
    assert (
        player.post("/v1/bots", json={"name": "second-try", "source": SOURCE}, headers=key).status_code == 201
    )


def test_when_the_wait_is_up_the_answer_is_the_present_state(app):
    answer = app.admin.post("/v1/bots?wait=0.2", json={"name": "unchecked", "source": SOURCE})
    assert (answer.status_code, answer.json()["status"]) == (201, "checking")
    assert answer.elapsed.total_seconds() >= 0.2
    assert "wait" in problem(app.admin.get("/v1/bots/unchecked?wait=61"), 422)["errors"]


def test_waiters_hold_no_connection_and_one_too_many_is_answered_at_once(start_app, wait_until):
    places = 25  # more than the pool has connections
    app = start_app(max_waiters=places)
    app.admin.post("/v1/bots", json={"name": "slow", "source": SOURCE})
    with ThreadPoolExecutor(places) as threads:
        waits = [threads.submit(app.anonymous.get, "/v1/bots/slow?wait=60") for _ in range(places)]
        wait_until(lambda: waiting._waiters.waiters == places)
        assert app.anonymous.get("/v1/bots/slow?wait=60").json()["status"] == "checking"
        assert not any(wait.done() for wait in waits)
        app.sql("UPDATE versions SET status = 'ready'")
        assert {wait.result().json()["status"] for wait in waits} == {"ready"}
    assert waiting._waiters.waiters == 0


def test_while_postgres_is_away_the_answer_is_503_and_then_all_is_well(settings, tmp_path, wait_until):
    with (
        running_stores(tmp_path / "stores") as own,
        serving_app(settings, database_url=own.migrated_database()) as app,
    ):
        own.postgres.stop()
        for answer in app.anonymous.get("/v1/bots"), app.admin.post("/v1/users", json={"name": "x"}):
            problem(answer, 503)
            assert int(answer.headers["Retry-After"]) > 0
        own.postgres.start()
        wait_until(lambda: app.admin.get("/v1/me").status_code == 200)


@pytest.mark.parametrize(
    ("state", "status", "said"),
    [("disk_full", 503, "disk is full"), ("deadlock_detected", 503, "ran into"), ("io_error", 500, "log")],
)
def test_other_failures_of_postgres_are_not_taken_for_its_absence(start_app, state, status, said):
    app = start_app()
    app.sql(f"CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE {state}; END'")
    app.sql("CREATE TRIGGER fail BEFORE INSERT ON invites EXECUTE FUNCTION fail()")
    assert said in problem(app.admin.post("/v1/invites"), status)["detail"]


def test_a_failure_of_ours_tells_the_caller_nothing_of_it(start_app):
    app = start_app()
    app.sql("ALTER TABLE invites RENAME TO gone")
    assert "invites" not in problem(app.admin.get("/v1/invites"), 500)["detail"]
