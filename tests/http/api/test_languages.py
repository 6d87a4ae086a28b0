"""The field `language`."""

import pytest

from eights_service.store.workers import Worker, beat
from tests.support.apps import problem

SCRIPT = "export default (view) => view.legal_moves[0]"
MODULE = b"\0asm\1\0\0\0"


def send(client, name, filename, content, **fields):
    return client.post("/v1/bots", data={"name": name, **fields}, files={"file": (filename, content)})


def test_each_version_has_its_own_language_and_all_are_of_one_kind(app):
    player = app.player()
    made = [
        player.post("/v1/bots", json={"name": "polyglot", "source": "def play(view): ..."}),
        player.post("/v1/bots", json={"name": "polyglot", "source": SCRIPT, "language": "javascript"}),
        send(player, "polyglot", "mine.js", SCRIPT.encode()),
        send(player, "polyglot", "mine.txt", SCRIPT.encode(), language="javascript"),
        send(player, "polyglot", "mine.wasm", MODULE),
    ]
    languages = ["python", *["javascript"] * 3, "wasm"]
    assert [(each.json()["kind"], each.json()["language"]) for each in made] == [
        ("uploaded", each) for each in languages
    ]
    assert [
        each["language"] for each in player.get("/v1/bots/polyglot/versions").json()["items"]
    ] == languages
    assert "bot.js" in player.get("/v1/bots/polyglot/versions/2/source").headers["Content-Disposition"]
    assert "polyglot" in player.get("/v1/bots?kind=uploaded&limit=200").text
    assert player.get("/v1/bots/greedy").json()["language"] is None


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"source": SCRIPT, "language": "rust"}, "javascript"),
        ({"source": SCRIPT, "language": "wasm"}, "not a WebAssembly module"),
        ({"url": "http://127.0.0.1:9/", "language": "javascript"}, "Only an upload"),
    ],
)
def test_a_language_that_does_not_fit_is_refused(app, fields, told):
    assert told in str(problem(app.admin.post("/v1/bots", json={"name": "unfit", **fields}), 422))


def test_source_that_must_be_built_is_refused_with_the_command(app):
    assert "GOOS=wasip1" in str(problem(send(app.admin, "unbuilt", "bot.go", b"package main"), 422))


def test_a_language_that_no_worker_has_is_refused_with_the_reason(start_app):
    app = start_app()
    with app.ctx.db.connection() as conn:
        beat(conn, Worker("small", 1, 1, None, {"wasm": "wasmtime is not installed"}), seconds=3600)
        assert (
            "wasmtime is not installed" in problem(send(app.admin, "mine", "a.wasm", MODULE), 409)["detail"]
        )
        assert send(app.admin, "mine", "a.js", b"").status_code == 201
        beat(conn, Worker("large", 1, 1, None), seconds=3600)
    assert send(app.admin, "mine", "a.wasm", MODULE).status_code == 201
