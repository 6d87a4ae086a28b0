"""The commands of docker-compose.yml as separate processes, and what they tell about themselves."""

import json
from contextlib import ExitStack

import pytest
from prometheus_client.parser import text_string_to_metric_families

from eights.engine import game_state
from tests.support.main_job import do_main_job
from tests.support.servers import Cluster, serving
from tests.support.stores import running_stores
from tests.support.waiting import wait_until
from tests.support.work import finished, schedule

# It passes admission, which never plays to this score.
FAULTY = "def play(view):\n    return 'no move' if view.rules.target_score == 77 else view.legal_moves[0]\n"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with running_stores(folder / "stores") as stores, serving(Cluster(folder, stores, {})) as running:
        yield running


@pytest.fixture
def worker(cluster):
    started = cluster.worker(EIGHTS_LOG_LEVEL="debug")
    wait_until(lambda: cluster.health()["status"] == "ok")
    yield started
    started.stop()


def metric(cluster, name, **labels):
    """The sum of the matching samples, or None if there is none."""
    answer = cluster.anonymous.get("/metrics")
    assert answer.status_code == 200
    samples = [sample for family in text_string_to_metric_families(answer.text) for sample in family.samples]
    found = [
        sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()
    ]
    return sum(found) if found else None


def events(part):
    return [json.loads(line) for line in part.log.splitlines()]


def test_metrics_follow_work_from_the_queue_to_the_stored_games(cluster):
    assert cluster.health()["status"] == "degraded"
    tournament = schedule(cluster.admin, ["greedy", "random"], games_per_match=30)
    cluster.admin.post("/v1/bots", json={"name": "faulty", "source": FAULTY})
    assert metric(cluster, "eights_queue_depth", kind="games") == 30
    assert metric(cluster, "eights_queue_depth", kind="admissions") == 1

    workers = [cluster.worker(), cluster.worker()]
    finished(cluster.admin, tournament)
    finished(
        cluster.admin,
        schedule(cluster.admin, ["faulty", "random"], games_per_match=4, rules={"target_score": 77}),
    )
    wait_until(lambda: metric(cluster, "eights_games_total") == 34)
    assert metric(cluster, "eights_games_per_second") > 0
    assert (
        metric(cluster, "eights_faults_total")
        == metric(cluster, "eights_faults_total", cause="illegal_move")
        == 4
    )
    assert metric(cluster, "eights_queue_depth") == 0
    wait_until(lambda: metric(cluster, "eights_workers") == 2)
    for each in workers:
        each.stop()


def test_latency_counts_the_requests_of_every_api_process(cluster):
    def answering_processes():
        cluster.anonymous.get("/v1/rulesets")
        return [event["pid"] for event in events(cluster.api) if event.get("route") == "/v1/rulesets"]

    wait_until(lambda: len(set(answering_processes())) == 2, every=0)
    sent = len(answering_processes())
    assert metric(cluster, "eights_request_seconds_count", route="/v1/rulesets") == sent
    assert metric(cluster, "eights_requests_total", route="/v1/rulesets", status="200") == sent


def test_every_line_is_json_with_ids_and_no_secret(cluster, worker):
    tournament, _ = do_main_job(cluster.admin)
    player = cluster.player()
    answer = player.get(f"/v1/tournaments/{tournament}", headers={"X-Request-Id": "from-the-proxy"})
    player.get(f"/{player.token}?token={player.token}")
    worker.stop()

    assert answer.headers["X-Request-Id"] == "from-the-proxy"
    [line] = [event for event in events(cluster.api) if event.get("request") == "from-the-proxy"]
    assert (line["tournament"], line["status"]) == (tournament, 200)
    assert any(event.get("tournament") == tournament and "match" in event for event in events(worker))
    for secret in (cluster.admin_token, player.token, answer.json()["seed"]):
        assert secret not in cluster.log


def test_hundreds_of_waiters_hold_up_no_other_request(cluster):
    tournament = schedule(cluster.admin, [], open=True)
    with ExitStack() as connections:
        waiters = [
            connections.enter_context(cluster.send_request(f"/v1/tournaments/{tournament}?wait=60"))
            for _ in range(300)
        ]
        assert cluster.admin.post(f"/v1/tournaments/{tournament}/cancel").status_code == 200
        # Had the cancellation queued behind a waiter, that one would have timed out as `scheduled`.
        assert {json.load(waiter.getresponse())["status"] for waiter in waiters} == {"cancelled"}


def test_health_tells_the_truth_as_each_part_goes_and_comes_back(cluster, worker):
    def health():
        answer = cluster.anonymous.get("/health")
        return answer.status_code, *(answer.json()[field] for field in ("status", "database", "broker"))

    assert cluster.health()["workers"] == 1 and cluster.health()["sandbox"]
    assert cluster.health()["engine_compiled"] == (not game_state.__file__.endswith(".py"))

    cluster.redis.kill()
    assert health() == (503, "degraded", True, False)
    assert metric(cluster, "eights_broker_up") == 0 and metric(cluster, "eights_games_total") is None
    cluster.redis.start()

    cluster.postgres.kill()
    wait_until(lambda: health() == (503, "down", False, True))
    assert metric(cluster, "eights_database_up") == 0 and metric(cluster, "eights_queue_depth") is None
    cluster.postgres.start()
    wait_until(lambda: health() == (200, "ok", True, True))

    worker.stop()
    assert health() == (503, "degraded", True, True)
    assert cluster.health()["workers"] == 0 and not cluster.health()["sandbox"]
