"""`eights-server up` with its own Postgres and Redis."""

import os
import shutil
import signal

import psutil
import pytest

from eights_service.server.up import default_bot_networks
from eights_service.store.database import connect
from tests.support.clients import HttpClient
from tests.support.main_job import do_main_job
from tests.support.servers import EIGHTS_SERVER, Server, alive, eights_server, serving, short_error
from tests.support.waiting import wait_until
from tests.support.work import finished, schedule


@pytest.fixture(scope="module")
def first_started(tmp_path_factory):
    """A first start with no settings but its folder, which is long, oddly named and private."""
    folder = tmp_path_factory.mktemp("up") / "Zoë's cup, 100% (final)" / ("long" * 40)
    folder.mkdir(parents=True)
    folder.parent.chmod(0o700)
    with serving(Server(folder, {"EIGHTS_ADMIN_TOKEN": None}, command=[*EIGHTS_SERVER, "up"])) as server:
        yield server


@pytest.fixture
def up(first_started):
    return first_started if first_started.running else first_started.start()


def part(server, word):
    """The child of `up` that has `word` in its command line."""
    children = alive(psutil.Process(server.pid).children())
    return next((child for child in children if word in " ".join(child.cmdline())), None)


def demos(server):
    return [
        each for each in server.anonymous.get("/v1/tournaments").json()["items"] if "Demo" in each["name"]
    ]


def test_the_printed_token_does_the_main_job(up):
    do_main_job(up.admin)


def test_a_first_start_plays_a_demo(up):
    [demo] = demos(up)
    standings = finished(up.anonymous, demo["id"])
    assert {"greedy", "random"} <= {row["bot"] for row in standings}


def test_no_demo_leaves_a_first_start_empty(start_server, stores):
    server = start_server(DATABASE_URL=stores.empty_database(), EIGHTS_WORKERS=0)
    assert server.anonymous.get("/v1/tournaments").json()["items"] == []


def test_bots_on_loopback_are_allowed_by_default_only_while_the_server_is_on_loopback(up):
    assert up.admin.post("/v1/bots", json={"name": "local", "url": up.url}).status_code == 201
    assert default_bot_networks("::1") == default_bot_networks("127.0.0.1") != ""
    assert default_bot_networks("0.0.0.0") == default_bot_networks("::") == ""


def test_postgres_is_not_root_and_neither_store_has_a_port(up):
    postgres, redis = part(up, "bin/postgres"), part(up, "redis-server")
    assert postgres.uids().effective != 0
    with connect(up.database_url) as conn:
        assert conn.execute("SHOW listen_addresses").fetchone() == ("",)
    assert redis.net_connections("inet") == []
    assert up.home.postgres_sockets.stat().st_mode & 0o077 == 0
    assert up.home.redis_socket.stat().st_mode & 0o077 == 0


def test_a_second_copy_on_the_same_folder_is_refused_and_harms_nothing(up):
    message = short_error(eights_server("up", **up.settings))
    assert f"process {up.pid}" in message and "EIGHTS_HOME" in message
    assert up.health()["status"] == "ok"


def test_a_copy_of_a_running_servers_folder_leaves_the_original_alone(up, tmp_path):
    with connect(up.database_url) as conn:
        conn.execute("CHECKPOINT")
    parts = [part(up, "bin/postgres"), part(up, "redis-server")]
    shutil.copytree(up.home.path, tmp_path / "copy", symlinks=True)
    assert "up to date" in eights_server("migrate", EIGHTS_HOME=tmp_path / "copy").stdout
    assert alive(parts) == parts
    assert up.health()["status"] == "ok"


def test_killed_parts_are_started_again(up):
    for word in ("--listener-fd", "eights_workers", "redis-server", "bin/postgres"):
        killed = part(up, word)
        family = [killed, *killed.children(recursive=True)]
        killed.kill()
        wait_until(lambda: not alive(family), what=f"the end of {word}")  # noqa: B023
    wait_until(lambda: up.health().get("status") == "ok")
    assert len(finished(up.admin, schedule(up.admin, ["greedy", "random"]))) == 2


def test_token_replaces_the_admins_token_while_the_server_runs(up):
    old, up.admin_token = up.admin_token, eights_server("token", **up.settings).stdout.strip()
    assert up.admin.get("/v1/me").json()["role"] == "admin"
    assert HttpClient(up.url, old).get("/v1/me").status_code == 401


def test_sigkill_of_up_leaves_no_process_and_loses_nothing_acknowledged(up):
    player = up.player()
    tournament = schedule(up.admin, ["greedy", "random"], games_per_match=1000)
    everything, sockets = up.descendants(), up.home.sockets
    os.kill(up.pid, signal.SIGKILL)
    wait_until(lambda: not alive(everything), what="every process to end")

    up.start()
    assert HttpClient(up.url, player.token).get("/v1/me").json()["name"] == player.name
    assert [row["games"] for row in finished(up.admin, tournament)] == [1000, 1000]
    assert not sockets.exists()
    assert up.log.count("Admin token") == 1
    assert len(demos(up)) == 1


def test_the_next_start_clears_stores_that_outlived_even_their_watchers(up):
    strays = [part(up, "bin/postgres"), part(up, "redis-server")]
    for child in psutil.Process(up.pid).children():
        if child.name() == "sh" and int(child.cmdline()[-1]) in [stray.pid for stray in strays]:
            child.kill()
    up.kill()
    assert alive(strays) == strays

    up.start()
    assert alive(strays) == []
    assert up.admin.get("/v1/me").status_code == 200


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
def test_stopping_answers_the_requests_in_hand_and_leaves_nothing_behind(up, number):
    tournament = schedule(up.admin, [], open=True)
    everything, sockets = up.descendants(), up.home.sockets
    with up.send_request(f"/v1/tournaments/{tournament}?wait=60") as held:
        assert up.health()["status"] == "ok"
        up.send(number)
        assert held.getresponse().status == 200
    assert up.wait(60) and up.exit_code == 0
    wait_until(lambda: not alive(everything), what="every process to end")
    assert not sockets.exists()
    assert "database system is shut down" in up.home.log("postgres").read_text()
    assert "Traceback" not in up.log
