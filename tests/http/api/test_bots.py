import hashlib
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from eights.arena.endpoints import new_secret
from eights.engine.rules import Rules
from eights.engine.rulesets import RULESETS
from eights_service.store.logs import add_log
from eights_service.store.workers import Worker, beat
from tests.support.apps import problem
from tests.support.clients import HttpClient

SOURCE = "def play(view):\n    return view.legal_moves[0]\n"
URL = "http://127.0.0.1:9/never-called?key=1"


def submit(client, name, **fields):
    return client.post("/v1/bots", json={"name": name, **(fields or {"source": SOURCE})})


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("filename", "content", "saved_as"),
    [
        ("mine.py", SOURCE.replace("\n", "\r\n").encode("utf-16"), "mine.py"),
        ("../work/a;b.zip", zipped({"bot.py": SOURCE}), "a_b.zip"),
    ],
    ids=["file", "zip"],
)
def test_an_upload_comes_back_byte_for_byte_with_its_hash(app, filename, content, saved_as):
    player = app.player()
    form = {"name": player.name, "note": "first", "move_time_ms": "500"}
    made = player.post("/v1/bots", data=form, files={"file": (filename, content)})
    assert made.status_code == 201, made.text
    bot = player.get(made.headers["Location"]).json()
    assert bot == made.json()
    assert (bot["kind"], bot["owner"], bot["version"], bot["status"]) == (
        "uploaded",
        player.name,
        1,
        "checking",
    )
    assert (bot["note"], bot["move_time_ms"], bot["sha256"]) == (
        "first",
        500,
        hashlib.sha256(content).hexdigest(),
    )
    source = player.get(f"/v1/bots/{player.name}/versions/1/source")
    assert source.content == content
    assert source.headers["Content-Disposition"] == f"attachment; filename={saved_as}"


def test_a_file_may_be_sent_as_source(app):
    made = app.admin.post("/v1/bots", data={"name": "as-source"}, files={"source": ("mine.py", SOURCE)})
    assert made.json()["filename"] == "mine.py"


def test_the_owners_name_again_makes_the_next_version_and_old_ones_stay(app):
    player = app.player()
    submit(player, "Straße")
    second = submit(player, "STRASSE", source=SOURCE + "# two\n").json()
    assert (second["name"], second["version"]) == ("Straße", 2)
    assert [each["version"] for each in player.get("/v1/bots/strasse/versions").json()["items"]] == [1, 2]
    assert player.get("/v1/bots/Straße@1").json()["version"] == 1
    assert player.get("/v1/bots/Straße/versions/1/source").text == SOURCE
    for missing in "Straße@3", "Straße@0", f"Straße/versions/{10**30}/source":
        problem(player.get(f"/v1/bots/{missing}"), 404)


def test_versions_sent_at_once_get_a_number_each(app):
    token = app.player().token
    with ThreadPoolExecutor(6) as threads:
        answers = threads.map(lambda _: submit(HttpClient(app.url, token), "racing").json(), range(6))
    assert sorted(answer["version"] for answer in answers) == [1, 2, 3, 4, 5, 6]


def test_a_name_that_is_someone_elses_is_a_conflict(app):
    owner = app.player()
    submit(owner, "Café")
    assert "someone else" in problem(submit(app.player(), "CAFE\u0301"), 409)["detail"]
    assert "someone else" in problem(submit(app.admin, "Café"), 409)["detail"]
    assert "house bot" in problem(submit(owner, "Greedy"), 409)["detail"]


@pytest.mark.parametrize("name", ["八", "हिन्दी", "Бот-2.0_b", "8", "x" * 64])
def test_a_name_may_be_in_any_script(app, name):
    assert app.anonymous.get(submit(app.admin, name).headers["Location"]).json()["name"] == name


@pytest.mark.parametrize("name", ["", "x" * 65, "-x", ".x", "a b", "a/b", "a@2", "a\n", "🂡", "\u0301a"])
def test_other_names_are_refused(app, name):
    assert list(problem(submit(app.admin, name), 422)["errors"]) == ["name"]


@pytest.mark.parametrize(
    ("fields", "field", "said"),
    [
        ({"note": "only"}, "source", "`url`"),
        ({"source": SOURCE, "url": URL}, "url", "not both"),
        ({"source": SOURCE, "batch_size": 2}, "batch_size", "Only an HTTP bot"),
        ({"url": "ftp://127.0.0.1/"}, "url", "http://"),
        ({"url": ""}, "url", "http://"),
        ({"url": "http://10.0.0.1/"}, "url", "EIGHTS_BOT_NETWORKS"),
        ({"url": URL, "secret": "short"}, "secret", "base64"),
        ({"url": URL, "batch_size": 257}, "batch_size", "256"),
        ({"source": SOURCE, "tournament": "none"}, "tournament", "no such tournament"),
    ],
)
def test_a_bad_submission_names_the_field_and_stores_nothing(app, fields, field, said):
    assert said in problem(submit(app.admin, "bad", **fields), 422)["errors"][field]
    problem(app.admin.get("/v1/bots/bad"), 404)


@pytest.mark.parametrize(
    ("file", "said"),
    [((None, "bot.py"), "mind the @"), (("b.zip", zipped({"../bot.py": SOURCE})), "leads out")],
)
def test_a_file_that_is_no_upload_is_refused(app, file, said):
    answer = app.admin.post("/v1/bots", data={"name": "bad"}, files={"file": file})
    assert said in problem(answer, 422)["errors"]["file"]


def test_an_endpoint_keeps_its_secret_and_options_across_versions_and_changes(app):
    player = app.player()
    first = submit(player, "remote", url=URL).json()
    assert (first["kind"], first["url"], first["batch_size"], first["max_concurrency"]) == (
        "http",
        URL,
        32,
        4,
    )
    changed = player.patch("/v1/bots/remote", json={"url": URL + "2", "batch_size": 1}).json()
    assert changed == first | {"url": URL + "2", "batch_size": 1} == player.get("/v1/bots/remote").json()
    second = submit(player, "remote", url=URL).json()
    assert (second["version"], second["secret"], second["batch_size"]) == (2, first["secret"], 1)
    secret = new_secret()
    assert player.patch("/v1/bots/remote", json={"secret": secret}).json()["secret"] == secret
    problem(player.patch("/v1/bots/remote", json={"url": "http://10.0.0.1/"}), 422)
    problem(player.get("/v1/bots/remote/versions/1/source"), 404)


def test_a_slow_endpoints_move_time_can_be_changed_for_a_recheck_but_an_uploads_cannot(app):
    player = app.player()
    submit(player, "ponderer", url=URL, note=None, tournament=None, move_time_ms=None)
    assert player.patch("/v1/bots/ponderer", json={"move_time_ms": 5000}).json()["move_time_ms"] == 5000
    assert player.post("/v1/bots/ponderer/recheck").json()["move_time_ms"] == 5000
    submit(player, "ponderer")
    problem(player.patch("/v1/bots/ponderer", json={"move_time_ms": 9, "batch_size": 1}), 409)
    assert player.get("/v1/bots/ponderer@1").json()["batch_size"] == 32


def test_uploads_are_refused_with_the_reason_where_no_worker_has_a_sandbox(start_app):
    app = start_app()
    with app.ctx.db.connection() as conn:
        beat(conn, Worker("laptop", 1, 1, "seccomp needs Linux"), seconds=3600)
        detail = problem(submit(app.admin, "upload"), 409)["detail"]
        assert "seccomp needs Linux" in detail
        assert "docker compose" in detail
        assert submit(app.admin, "remote", url=URL).status_code == 201
        beat(conn, Worker("server", 1, 1, None), seconds=3600)
    assert submit(app.admin, "upload").status_code == 201


def test_uploads_and_house_bots_cannot_be_changed(app):
    submit(app.admin, "fixed")
    problem(app.admin.patch("/v1/bots/fixed", json={"url": URL}), 409)
    problem(app.admin.delete("/v1/bots/greedy"), 409)
    problem(app.admin.post("/v1/bots/greedy/recheck"), 409)


def test_a_retired_bot_is_gone_but_its_name_stays_its_owners(app):
    player = app.player()
    submit(player, "veteran")
    problem(player.delete("/v1/bots/veteran@1"), 409)
    assert player.delete("/v1/bots/veteran").status_code == 204
    assert "retired" in problem(player.get("/v1/bots/veteran"), 404)["detail"]
    assert player.get("/v1/bots", params={"owner": player.name}).json()["items"] == []
    problem(submit(app.player(), "veteran"), 409)
    submit(player, "veteran")
    assert player.get("/v1/bots/veteran").json()["version"] == 2


def test_a_submission_joins_its_tournament_or_is_not_stored(app):
    player = app.player()
    open_id = app.admin.post("/v1/tournaments", json={"name": "Open", "open": True}).json()["id"]
    for _ in range(2):
        assert submit(player, "joiner", source=SOURCE, tournament=open_id).status_code == 201
    assert [each["bot"] for each in player.get(f"/v1/tournaments/{open_id}").json()["entrants"]] == ["joiner"]
    app.admin.post(f"/v1/tournaments/{open_id}/cancel")
    problem(submit(player, "joiner", source=SOURCE, tournament=open_id), 409)
    assert player.get("/v1/bots/joiner").json()["version"] == 2


def test_logs_are_capped_in_number_and_size_and_listed_newest_first(app):
    submit(app.admin, "chatty")
    [(version_id,)] = app.sql("SELECT max(id) FROM versions")
    limits = replace(app.ctx.settings.limits, max_logs_per_bot=2, max_log_bytes=9)
    with app.ctx.db.transaction() as conn:
        for text in "dropped", "a\x00\ud800", "é" * 5, "":
            add_log(conn, version_id, text, limits)
    first = app.admin.get("/v1/bots/chatty/logs?limit=1").json()
    entries = first["items"] + app.admin.get(first["next"]).json()["items"]
    assert [entry["text"] for entry in entries] == ["éééé\n[The log was cut here.]\n", "a\ufffd?"]
    assert app.admin.get("/v1/bots/chatty/logs?version=2").json()["items"] == []


def test_every_ruleset_is_listed_with_its_options_and_in_words(app):
    listed = app.anonymous.get("/v1/rulesets").json()["items"]
    assert {each["name"]: Rules.from_json(each["rules"]) for each in listed} == {
        name: ruleset.rules for name, ruleset in RULESETS.items()
    }
    assert len({tuple(each["in_words"]) for each in listed}) == len(RULESETS)
    assert app.anonymous.get("/v1/rulesets/classic").json() in listed
    assert (
        app.anonymous.get(app.anonymous.get("/v1/rulesets?limit=10").json()["next"]).json()["items"]
        == listed[10:]
    )
    assert "classic" in problem(app.anonymous.get("/v1/rulesets/klassic"), 404)["detail"]


def test_a_worker_admits_a_version_and_checks_it_again_on_request(server):
    player = server.player()
    bot = f"/v1/bots/{player.name}"
    made = player.post("/v1/bots?wait=60", json={"name": player.name, "source": "print('hello')\n" + SOURCE})
    assert made.json()["status"] == "ready"
    assert "hello" in player.get(f"{bot}/logs").json()["items"][0]["text"]
    submit(player, player.name, source="def play(view):\n    return 1 / 0\n")
    assert "ZeroDivisionError" in player.get(f"{bot}?wait=60").json()["rejection"]
    checking = player.post(f"{bot}/recheck").json()
    assert (checking["status"], checking["rejection"]) == ("checking", None)
    assert player.get(f"{bot}?wait=60").json()["status"] == "rejected"


def test_a_version_in_the_path_keeps_every_list_to_that_version(app):
    for text in "first", "second":
        submit(app.admin, "twice")
        [(version_id,)] = app.sql("SELECT max(id) FROM versions")
        with app.ctx.db.transaction() as conn:
            add_log(conn, version_id, text, app.ctx.settings.limits)

    def versions(path):
        return [item["version"] for item in app.admin.get(f"/v1/bots/{path}").json()["items"]]

    assert (versions("twice/logs"), versions("twice@1/logs"), versions("twice@2/logs")) == ([2, 1], [1], [2])
    assert (versions("twice/versions"), versions("twice@1/versions")) == ([1, 2], [1])
    assert "version" in problem(app.admin.get("/v1/bots/twice@1/logs?version=2"), 422)["errors"]
