"""Uploads in every language, from `eights new` to the marks, on a real server."""

import io
import zipfile
from dataclasses import replace

import pytest

from eights_service.operations.jobs import monitoring
from eights_service.store.workers import beat
from tests.support.jobs import WORKER, Desk
from tests.support.starters import built_starter, need_toolchain, upload_file
from tests.support.work import finished, schedule

UPLOADED_AS = {"javascript": "javascript", "rust": "wasm", "go": "wasm", "c": "wasm"}
# Its jokers, announcements and costs by card take a starter down every path.
RULES = {"ruleset": "pesten", "rules": {"points": {"A": 20, "QS": 30}}}


@pytest.fixture(scope="module")
def in_python(server, tmp_path_factory):
    file = built_starter("python", tmp_path_factory.mktemp("starters") / "python")
    return upload_file(server.admin, "starter-python", file)["name"]


@pytest.mark.parametrize("language", UPLOADED_AS)
def test_a_starter_gets_exactly_the_mark_of_the_same_strategy_in_python(
    server, in_python, language, tmp_path
):
    need_toolchain(language)
    file = built_starter(language, tmp_path / language)
    bot = upload_file(server.admin, f"starter-{language}", file)
    assert (bot["kind"], bot["language"], bot["warnings"]) == ("uploaded", UPLOADED_AS[language], [])

    terms = {"format": "gauntlet", "baselines": ["greedy"], "games_per_match": 20}
    for rules in ({}, RULES):
        cup = schedule(server.admin, [in_python, bot["name"]], **terms, **rules)
        rows = {row["bot"]: row for row in finished(server.admin, cup)}
        marks = ["games", "wins", "mean_points", "rounds_played", "fault_count"]
        assert [rows[bot["name"]][mark] for mark in marks] == [rows[in_python][mark] for mark in marks]
        assert rows[in_python]["fault_count"] == 0

    sources = zipfile.ZipFile(io.BytesIO(server.admin.get(f"/v1/tournaments/{cup}/sources.zip").content))
    [name] = [name for name in sources.namelist() if name.endswith(file.name)]
    assert sources.read(name) == file.read_bytes()


def test_health_names_the_languages(server):
    health = server.health()
    assert (health["languages"], health["language_problems"]) == (["python", "javascript", "wasm"], {})


def test_a_worker_that_lacks_a_runtime_says_so_and_takes_none_of_those_jobs(ctx):
    desk, lacking = Desk(ctx), replace(WORKER, language_problems={"javascript": "It is not installed"})
    python, javascript = desk.upload("python"), desk.upload("javascript")
    desk.upload("unchecked", ready=False)
    desk.sql(
        "UPDATE versions SET kind = 'javascript' WHERE bot_id IN (SELECT id FROM bots WHERE name = ANY(%s))",
        [javascript, "unchecked"],
    )
    desk.start([python, javascript], games_per_match=2)
    desk.start([python, "greedy"], games_per_match=2)
    with ctx.db.connection() as conn:
        beat(conn, lacking, seconds=3600)

    health = monitoring.health(ctx)
    assert (health.languages, health.language_problems) == (["python", "wasm"], lacking.language_problems)
    assert [{each.name for each in piece.table} for piece in desk.claim_all(worker=lacking)] == [
        {python, "greedy"}
    ]
    assert len(desk.claim_all()) == 2
