"""Stores that fail without hanging up, a full disk, and a cleaned temporary folder."""

import shutil
import signal
import time

import psutil

from tests.support.apps import problem
from tests.support.outages import Relay, filled, frozen, small_disk
from tests.support.servers import Server, alive, serving
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, finished, games_done, outcome, rows, schedule


def postgres_of(server):
    return int((server.home.postgres_data / "postmaster.pid").read_text().split()[0])


def test_play_goes_on_after_redis_has_gone_silent(start_server, stores):
    with Relay.to_redis(stores.redis.url) as relay:
        server = start_server(REDIS_URL=f"{relay.url}/7", EIGHTS_WORKERS=1)
        in_play = schedule(server.admin, ["greedy", "random"], games_per_match=10**6)
        wait_until(lambda: games_done(server, in_play))
        # A busy slot meets the silence only when it comes back for its next wake-up.
        relay.fail_over()
        assert server.admin.post(f"/v1/tournaments/{in_play}/cancel").ok
        wait_until(lambda: not rows(server, "SELECT FROM jobs"))
        time.sleep(1)  # For it to leave, as it would take new work without a wake-up.
        finished(server.admin, schedule(server.admin, ["greedy", "random"]))

        with relay.silent():
            health = server.health()
            assert (health["status"], health["database"], health["broker"]) == ("degraded", True, False)
            tournament = schedule(server.admin, ["greedy", "random"])
        assert [row["games"] for row in finished(server.admin, tournament)] == [100, 100]
        wait_until(lambda: server.health()["status"] == "ok")


def test_a_frozen_postgres_is_reported_and_does_not_hold_up_a_stop(start_server):
    server = start_server(DATABASE_URL=None, EIGHTS_WORKERS=1)
    player = server.player()
    everything = server.descendants()
    with frozen(postgres_of(server)):
        assert server.health()["status"] == "down"
        server.send(signal.SIGTERM)
        # Less than the time that a Postgres which is really stopping is given.
        assert server.wait(30) and server.exit_code == 0
        wait_until(lambda: not alive(everything), what="every process to end")
    assert player.name in server.start().admin.get("/v1/users").text


def test_on_a_full_disk_writes_are_refused_reads_are_served_and_nothing_is_lost(tmp_path):
    with small_disk(tmp_path / "disk", 200) as disk:
        settings = {
            "EIGHTS_HOME": disk / "home",
            "TMPDIR": disk,
            "EIGHTS_WORKERS": 1,
            "EIGHTS_LEASE_SECONDS": 3,
        }
        with serving(Server(tmp_path, settings)) as server:
            tournament = schedule(server.admin, ["greedy", "random"], games_per_match=6000)
            upload = {"name": (None, "big"), "file": ("bot.py", RANDOM_BOT + "#" * 10**6)}
            wait_until(server.home.reserve.exists)
            with filled(disk):
                wait_until(lambda: server.health()["disk_full"])
                assert server.health()["status"] != "ok"
                wait_until(lambda: "nearly full" in server.log and server.health()["database"])
                refused = server.admin.post("/v1/bots", files=upload)
                assert "disk is full" in problem(refused, 503)["detail"] and refused.headers["Retry-After"]
                stored = games_done(server, tournament)
                for path in "/", "/metrics", "/v1/me", "/v1/bots", f"/v1/tournaments/{tournament}/standings":
                    assert server.admin.get(path).status_code == 200, path
                assert games_done(server, tournament) == stored
            wait_until(lambda: server.health()["status"] == "ok")
            assert server.admin.post("/v1/bots", files=upload).status_code == 201
            assert len(outcome(server, tournament)[0]) == 6000

            with filled(disk):
                wait_until(lambda: server.health()["disk_full"])
                server.stop()
                assert server.start().anonymous.get(f"/v1/tournaments/{tournament}").status_code == 200


def test_the_server_outlives_a_cleaning_of_its_temporary_folders(start_server):
    server = start_server(DATABASE_URL=None, EIGHTS_WORKERS=0)
    [api] = [child for child in psutil.Process(server.pid).children() if "api" in child.cmdline()]
    shutil.rmtree(server.home.scratch)
    upload = {"name": (None, "big"), "file": ("bot.py", RANDOM_BOT + "#" * 10**6)}
    assert server.admin.post("/v1/bots", files=upload).status_code == 201
    for process in api.children():
        process.kill()
    assert 'route="/v1/bots",status="201"' in wait_until(lambda: metrics_of(server))
    assert alive([api])

    shutil.rmtree(server.home.sockets)
    wait_until(lambda: server.home.redis_socket.exists() and server.health()["broker"])
    wait_until(lambda: server.admin.get("/v1/bots/big").status_code == 200)
    assert games_done(server, schedule(server.admin, ["greedy", "random"])) == 0


def metrics_of(server):
    return server.health() and server.anonymous.get("/metrics").text
