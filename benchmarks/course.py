"""A course of 2,000 students: importing its class list, and filling its export with marks."""

import csv
import io
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from benchmarks.reporting import report
from eights_service.config.settings import Settings
from eights_service.operations.results.recording import Recording, record_games
from eights_service.operations.tournaments.lifecycle import advance_due
from eights_service.store import matches
from tests.sheets.exports import workbook_of
from tests.support.apps import App, serving_app
from tests.support.courses import Course
from tests.support.results import match_of
from tests.support.stores import running_stores
from tests.support.tournaments import Cup, ok

STUDENTS = 2000
ASSIGNMENTS = 30


def _export(term: int) -> list[list[str]]:
    """A Canvas gradebook of students who are in no other term."""
    labs = [f"Lab {number} ({number})" for number in range(ASSIGNMENTS)]
    numbers = range(term * STUDENTS, (term + 1) * STUDENTS)
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", *labs],
        *([f"Last{n}, First{n}", str(n), f"{n:09}", f"s{n}", *["7.50"] * ASSIGNMENTS] for n in numbers),
    ]


def _as_csv(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _marked_lab(app: App, course: Course) -> Cup:
    """A finished gauntlet with an entry from every student. Its results are made up."""
    cup = course.lab(marking={"scale": [[0.4, 10], [0.6, 20]]})
    app.sql(
        """WITH made AS (
            INSERT INTO bots (name, name_key, kind, owner_id)
            SELECT bot_name, bot_name, 'uploaded', user_id
            FROM members WHERE group_id = %s AND role = 'student'
            RETURNING id
        ), sent AS (
            INSERT INTO versions (bot_id, number, kind, status) SELECT id, 1, 'uploaded', 'ready' FROM made
        ) INSERT INTO entrants (tournament_id, bot_id) SELECT %s, id FROM made""",
        *(course.id, cup.id),
    )
    ok(cup.post("/start"))
    advance_due(app.ctx)
    luck = random.Random(8)
    with app.ctx.db.transaction() as conn:
        for match in matches.of_tournament(conn, cup.id, limit=None):
            totals = [luck.choice([(10, 40), (40, 10)]) for _ in range(match.games_total)]
            record_games(conn, [Recording(match, match_of(totals))], app.ctx.settings.limits)
    app.sql("UPDATE matches SET status = 'finished' WHERE tournament_id = %s", cup.id)
    advance_due(app.ctx)
    return cup


def _timed(request: Callable[[], Any]) -> tuple[float, Any]:
    started = perf_counter()
    answer = request()
    return perf_counter() - started, ok(answer)


def _term(app: App, term: int, save: Callable[[list[list[str]]], bytes]) -> tuple[float, float, float]:
    course, content = Course(app), save(_export(term))
    first, imported = _timed(lambda: course.send(content))
    again, _ = _timed(lambda: course.send(content))
    path = f"{_marked_lab(app, course).path}/gradebook?format=json&column=Lab 3"
    filling, filled = _timed(lambda: course.staff.post(path, files={"file": ("export", content)}))
    if not len(imported["added"]) == filled["filled"] == STUDENTS:
        raise RuntimeError(f"{len(imported['added'])} were added, and {filled['filled']} marked")
    return first, again, filling


def run(repeats: int) -> None:
    """Each turn is a new term on the same server."""
    with tempfile.TemporaryDirectory() as folder, running_stores(Path(folder)) as stores:
        settings = Settings(database_url=stores.migrated_database(), redis_url=stores.redis.url)
        with serving_app(settings, max_entrants=STUDENTS + 1) as app:
            for number, (kind, save) in enumerate({"CSV": _as_csv, "xlsx": workbook_of}.items()):
                turns = [_term(app, 2 * turn + number, save) for turn in range(repeats)]
                times = ", ".join(f"{median(each):.2f} s" for each in zip(*turns, strict=True))
                report(f"{STUDENTS:,} students as {kind}: import, import again, fill", times)
