"""The limit on what a player stores, as scheduling and commits keep to it."""

from dataclasses import replace

import pytest

from eights_service.model.errors import Conflict
from eights_service.operations.bots import catalog
from eights_service.operations.jobs import leases
from eights_service.operations.jobs.committing import commit_check, commit_piece
from eights_service.operations.tournaments import forecasts, scheduling
from eights_service.store import idempotency, space
from tests.operations.jobs.test_committing import READY
from tests.support.jobs import play

LIMIT = 40_000
HOUSE = ["greedy", "random", "counter"]
TABLES = "games, matches, entrant_tallies, pair_tallies, entrants, tournaments"


@pytest.fixture
def settings(settings):
    limits = replace(settings.limits, max_stored_bytes_per_player=LIMIT, max_bots_per_player=2)
    return replace(settings, limits=limits)


@pytest.fixture
def player(desk):
    return desk.player("ada")


def play_all(desk):
    while piece := desk.claim():
        commit_piece(desk.ctx, piece, play(piece))


def used(desk):
    with desk.ctx.db.connection() as conn:
        return space.used_by_player(conn, desk.user.id)


def test_scheduling_and_cancelling_adds_up_to_a_refusal_until_one_is_deleted(player):
    made = []
    with pytest.raises(Conflict, match=r"may store 40,000 bytes \(EIGHTS_MAX_STORED_BYTES_PER_PLAYER\)"):
        for _ in range(LIMIT // space.MATCH_BYTES):
            made.append(player.start(HOUSE))
            scheduling.cancel(player.ctx, player.user, made[-1])
    with pytest.raises(Conflict, match="Delete a tournament"):
        forecasts.forecast(player.ctx, player.user, {"name": "Cup", "entrants": HOUSE})

    for tournament in made:
        scheduling.delete(player.ctx, player.user, tournament)

    assert used(player) == 0
    assert player.start(HOUSE)


def test_a_tournament_that_passes_the_limit_stops_and_goes_on_once_there_is_room(desk, player):
    earlier = player.start(games_per_match=60)
    play_all(player)
    later = player.start(games_per_match=80)

    play_all(player)

    stopped = player.tournament(later)
    assert stopped.status == "failed"
    assert stopped.reason.startswith("It ran out of space. A player's tournaments may store 40,000 bytes")
    assert 0 < stopped.games_done == len(player.games(later)) < 80
    with pytest.raises(Conflict, match="Delete a tournament"):
        leases.retry(desk.ctx, desk.admin, later)

    scheduling.delete(player.ctx, player.user, earlier)
    leases.retry(desk.ctx, desk.admin, later)
    play_all(player)

    assert player.tournament(later).status == "finished"


def test_an_admin_has_no_limit_and_the_count_is_near_what_postgres_takes(desk):
    def on_disk():
        return desk.sql(f"SELECT sum(pg_total_relation_size(t)) FROM unnest('{{{TABLES}}}'::regclass[]) t")[
            0
        ][0]

    before = on_disk()
    cup = desk.start(games_per_match=4000)
    desk.set_pace(0.0001)

    play_all(desk)

    assert desk.tournament(cup).status == "finished"
    [(counted,)] = desk.sql("SELECT stored_bytes FROM tournaments")
    assert counted == pytest.approx(int(on_disk() - before), rel=0.25)


def test_only_a_users_newest_idempotency_keys_are_kept(player, monkeypatch):
    monkeypatch.setattr(idempotency, "MOST_KEPT", 2)
    with player.ctx.db.connection() as conn:
        for key in "abcde":
            idempotency.claim_key(conn, player.user.id, key, b"")

    assert player.sql("SELECT key FROM idempotency_keys ORDER BY key") == [("c",), ("d",), ("e",)]


def test_only_the_bots_that_were_retired_last_keep_their_logs(player):
    for number in range(5):
        player.upload(f"bot-{number}", ready=False)
        commit_check(player.ctx, player.claim(), READY, f"log {number}")
        catalog.retire(player.ctx, player.user, f"bot-{number}")

    assert player.sql("SELECT text FROM logs ORDER BY id") == [("log 2",), ("log 3",), ("log 4",)]
