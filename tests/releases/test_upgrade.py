"""Today's code on the data folder of an earlier release, and under that release's `eights` command."""

import csv
import json
import zipfile
from contextlib import contextmanager
from functools import partial

import pytest

from tests.releases import bots
from tests.releases.storing import OPEN, REPEATED, SEEDED, Stored, games_of, working
from tests.support import work
from tests.support.answers import cut_to
from tests.support.endpoints import StubEndpoint
from tests.support.installs import run
from tests.support.servers import EIGHTS_SERVER, Server, serving
from tests.support.waiting import wait_until
from tests.support.worlds import made

pytestmark = pytest.mark.long

# Reckoned from the clock.
UNSTEADY = {"seconds_left"}
# A running tournament's `reason`, on a server with no worker. Release 5692146 gave none.
NEWLY_SAID = (None, "Waiting for a worker: none is running.")


@pytest.fixture(scope="module")
def stored(release, tmp_path_factory):
    with StubEndpoint(bots.read_and_answer) as endpoint:
        yield Stored(release, tmp_path_factory.mktemp("then"), endpoint.url)


@contextmanager
def opened(stored, folder, home):
    """Today's server, with no worker, and with `.first_answers` to all that the release was asked."""
    settings = {"EIGHTS_HOME": home, "EIGHTS_WORKERS": 0, "EIGHTS_API_PROCESSES": 1}
    with serving(Server(folder, settings | {"EIGHTS_ADMIN_TOKEN": None})) as server:
        server.admin_token = stored.tokens["admin"]
        server.first_answers = {page: stored.read(server, *page) for page in stored.answers}
        yield server


@pytest.fixture(scope="module")
def upgraded(stored, tmp_path_factory):
    folder = tmp_path_factory.mktemp("now")
    with opened(stored, folder, stored.home) as server, working(server, *EIGHTS_SERVER):
        yield server


@pytest.fixture
def eights(release, upgraded, tmp_path):
    """Runs the release's command against today's server."""
    settings = {"EIGHTS_URL": upgraded.url, "EIGHTS_LOGIN_FILE": tmp_path / "login.json"}
    return partial(run, release.eights, cwd=tmp_path, **settings)


def differences(now, then, place):
    if isinstance(now, dict) and isinstance(then, dict) and now.keys() == then.keys():
        for key in then:
            yield from differences(now[key], then[key], f"{place}.{key}")
    elif isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        for index, pair in enumerate(zip(now, then, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif now != then and (then, now) != NEWLY_SAID:
        yield f"{place} was {then!r:.200}, and is {now!r:.200}"


def assert_same_answers(server, stored):
    assert sum(then["status"] == 200 for then in stored.answers.values()) > 300
    found = [
        each
        for page, then in stored.answers.items()
        for each in differences(
            cut_to(server.first_answers[page], then, UNSTEADY), cut_to(then, then, UNSTEADY), str(page)
        )
    ]
    assert not found, "\n".join(found[:60])


def test_its_data_folder_gives_the_same_answers(stored, upgraded):
    assert_same_answers(upgraded, stored)


def test_its_backup_gives_the_same_answers(stored, tmp_path):
    run(*EIGHTS_SERVER, "restore", stored.backup, EIGHTS_HOME=tmp_path / "home")

    with opened(stored, tmp_path, tmp_path / "home") as restored:
        assert_same_answers(restored, stored)


@pytest.mark.parametrize("name", SEEDED)
def test_a_running_tournament_ends_with_the_games_that_the_release_gives(stored, upgraded, name):
    then = stored.games[name]

    assert cut_to(games_of(upgraded.admin, stored.running[name]), then) == then


@pytest.mark.parametrize("name", SEEDED)
def test_the_same_seed_gives_the_same_games(stored, upgraded, name):
    fields, then = SEEDED[name], stored.games[name]
    if "convert@2" in fields["entrants"]:
        # Release 5692146 dealt an upload as an endpoint if an earlier version had been one.
        fields = fields | {"entrants": [bot for bot in fields["entrants"] if bot != "convert@2"]}
        then = [game for game in then if all(seat["version"] == 1 for seat in game["seats"])]

    now = games_of(upgraded.admin, work.schedule(upgraded.admin, **fields))

    assert cut_to(now, then) == then


@pytest.mark.parametrize("name", OPEN)
def test_an_open_tournament_plays_its_entries_as_the_release_would(stored, upgraded, eights, name):
    cup = stored.open[name]
    made(upgraded.admin.post(f"/v1/tournaments/{cup}/start"))

    standings = work.finished(upgraded.admin, cup)

    assert ("reader", 2, 4, 0) in [(r["bot"], r["version"], r["games"], r["fault_count"]) for r in standings]
    eights("verify", cup)


def test_its_rulings_can_be_undone_and_late_work_added(stored, upgraded, eights):
    admin = upgraded.admin
    assert admin.delete(f"/v1/tournaments/{stored.ruled}/disqualifications/random").ok
    made(admin.post(f"/v1/tournaments/{stored.private}/entrants", json={"bot": "convert@2"}))

    assert [row["games"] for row in work.finished(admin, stored.ruled)] == [12] * 4
    wins = {row["bot"]: (row["wins"], row["mean_points"]) for row in work.finished(admin, stored.private)}
    assert wins["convert"] == wins["reader"], "the same code on the same cards"
    eights("verify", stored.ruled)


def test_its_sessions_keys_and_waiting_admissions_carry_on(stored, upgraded):
    assert "Zoë" in upgraded.anonymous.get("/sign-in", cookies=stored.cookies).text
    assert "Zoë" not in upgraded.anonymous.get("/sign-in").text
    assert made(upgraded.admin.post("/v1/tournaments", **REPEATED))["id"] == stored.repeated
    wait_until(lambda: made(upgraded.admin.get("/v1/bots/unchecked"))["status"] == "ready")


def test_its_command_runs_a_class(stored, upgraded, eights, tmp_path):
    teacher = partial(eights, EIGHTS_TOKEN=stored.tokens["admin"])
    (tmp_path / "class.csv").write_text("name,email\nZoë,zoe@example.com\nKim,kim@example.com\n")
    roster = list(csv.DictReader(teacher("roster", "import", "class.csv").lstrip("\ufeff").splitlines()))
    assert [(row["name"], row["status"]) for row in roster] == [("Zoë", "existing"), ("Kim", "new")]
    lab = ["--open", "--format", "gauntlet", "--baseline", "greedy", "--games", "4", "--starts-at", "+2h"]
    cup = json.loads(teacher("schedule", "--name", "Lab", *lab, "--json"))["id"]

    eights("login", upgraded.url, stdin=roster[1]["token"])
    eights("new")
    eights("submit", "bot.py", "--name", "kims", "--tournament", cup)
    teacher("start", cup)

    assert "kims" in eights("standings", cup, "--watch")
    assert len(eights("export", cup, "games").splitlines()) == 4
    marks = csv.DictReader(teacher("gradebook", cup).lstrip("\ufeff").splitlines())
    assert [(row["bot"], row["games"]) for row in marks if row["player"] == "Kim"] == [("kims", "4")]
    teacher("sources", cup, "--output", "sources.zip")
    assert zipfile.ZipFile(tmp_path / "sources.zip").namelist() == ["Kim-kims@1/bot.py"]


def test_its_command_serves_an_author(stored, upgraded, eights, tmp_path):
    zoe = partial(eights, EIGHTS_TOKEN=stored.tokens["Zoë"])
    (tmp_path / "bot.py").write_text(bots.FAULTY)

    assert "é" in zoe("logs", "reader")
    assert "illegal" in zoe("debug", "reader", "bot.py", exit_code=1)
    assert json.loads(zoe("schedule", "reader", "greedy", "--games", "2", "--json"))["id"] in zoe(
        "tournaments"
    )
    eights("signup", upgraded.url, stored.invite, "--name", "Newcomer")
    assert "zipped" in eights("bots")
    forecast = json.loads(
        eights("schedule", "greedy", "random", "--dry-run", "--expected-entrants", "3", "--json")
    )
    assert forecast["games"] == 300
