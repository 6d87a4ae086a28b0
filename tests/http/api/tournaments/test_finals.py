from hashlib import sha256

import pytest

from eights.verification import verify
from tests.support.apps import problem
from tests.support.ladders import QUICK, Ladder, play_pieces
from tests.support.results import published
from tests.support.tournaments import HOUSE, Cup, crowd, later, ok, pairs, propose, ready


def final_of(app, source, top=None, **fields):
    return Cup(app.admin, entrants_from={"tournament": source.id, "top": top}, **fields)


def finished(app, entrants, **fields):
    cup = Cup(app.admin, entrants=entrants, **{**QUICK, **fields})
    play_pieces(app)
    return cup


def test_it_waits_for_a_ladder_and_seeds_the_same_versions_in_rank_order(app):
    bots = crowd(app, 6)
    ladder = Ladder(app, entrants=bots, games_per_match=20, seed="qualifying")
    final = final_of(app, ladder, top=4, format="knockout", games_per_match=4)
    assert (final.created["status"], final.created["entrants"]) == ("scheduled", [])
    assert final.created["reason"] == f"Waiting for the tournament {ladder.id} to finish."
    assert final.created["entrants_from"] == {"tournament": ladder.id, "top": 4}
    assert final.created["progress"]["games_total"] == 12
    assert "final" in problem(final.join(app.admin, "greedy"), 409)["detail"]

    for bot in bots:
        ready(app, app.admin, bot)
    ok(ladder.post("/end"))
    for bot in bots:
        ready(app, app.admin, bot)
    play_pieces(app)
    play_pieces(app)

    held = final.read()
    assert (held["status"], held["reason"]) == ("finished", None)
    assert pairs(held["entrants"]) == pairs(ladder.standings()["items"])[:4]
    assert [(each["version"], each["seeding"]) for each in held["entrants"]] == [
        (2, 1),
        (2, 2),
        (2, 3),
        (2, 4),
    ]
    assert held["seed"] != "qualifying"
    assert held["rules"] == ladder.read()["rules"]
    assert verify(**published(app.admin, final.id)).matches == 3


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({}, 3),
        ({"top": 8}, 3),
        ({"top": 2, "format": "duel"}, 2),
        ({"format": "gauntlet", "baselines": HOUSE}, 3),
    ],
)
def test_any_format_takes_them_at_once_from_a_finished_one_and_leaves_out_the_disqualified(
    app, fields, count
):
    out, *others = crowd(app, 4)
    source = finished(app, [out, *others])
    ok(source.post("/disqualifications", bot=out, reason="Copied."), 201)

    final = final_of(app, source, games_per_match=2, **fields)

    assert (final.created["status"], len(final.created["entrants"])) == ("running", count)
    assert {each["bot"] for each in final.created["entrants"]} <= set(others)


def test_a_gauntlet_is_marked_on_fresh_cards_in_one_step(app):
    source = finished(app, crowd(app, 2), format="gauntlet", baselines=HOUSE, move_time_ms=70)

    final = final_of(app, source, format="gauntlet").created

    for same in "baselines", "games_per_match", "rules", "move_time_ms":
        assert final[same] == source.read()[same]
    assert final["seed_sha256"] != source.created["seed_sha256"]
    assert final_of(app, source, ruleset="classic", games_per_match=2).created["rules"]["target_score"] == 100


def test_a_tie_at_the_cut_is_broken_by_a_lot_that_anyone_can_check(app):
    bots = crowd(app, 6)
    source = finished(app, bots, format="gauntlet", baselines=["greedy"], seed="level")
    assert {row["rank"] for row in source.read("/standings")["items"]} == {1}

    final = final_of(app, source, top=3, **QUICK)

    by_lot = sorted(bots, key=lambda bot: sha256(f"lot level {bot}@1".encode()).hexdigest())
    assert [each["bot"] for each in final.created["entrants"]] == by_lot[:3]


def test_a_knockout_sends_on_its_better_seeded_and_only_once_it_is_revealed(app):
    source = finished(app, crowd(app, 4), format="knockout", hide_results=True)
    final = final_of(app, source, top=3, **QUICK)
    assert final.created["reason"] == f"Waiting for the results of {source.id} to be revealed."

    ok(source.post("/reveal", all=True))
    play_pieces(app)

    assert pairs(final.read()["entrants"]) == pairs(source.read("/standings")["items"])[:3]


def test_it_shows_nothing_of_a_private_tournament(app):
    entrant, stranger = app.player(), app.player()
    bot = ready(app, entrant)
    source = finished(app, [bot, *HOUSE], visibility="private")
    wanted = {"entrants_from": {"tournament": source.id}}

    unknown = problem(propose(stranger, entrants_from={"tournament": "nothing"}), 422)
    for query in "", "?dry_run=true":
        assert problem(propose(stranger, query, **wanted), 422) == unknown
        assert (
            "may hold its final" in problem(propose(entrant, query, **wanted), 422)["errors"]["entrants_from"]
        )
    assert list(problem(propose(app.admin, visibility="public", **wanted), 422)["errors"]) == ["visibility"]

    final = final_of(app, source, **QUICK)
    problem(stranger.get(final.path), 404)
    assert pairs(final.read(by=entrant)["entrants"]) == [(bot, 1)]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda source: source.post("/cancel"), "was cancelled"),
        (lambda source: source.client.delete(source.path), "was deleted"),
        (lambda source: source.change(visibility="private", starts_at=None), "has been made private"),
        (
            lambda source: source.change(entrants=["counter", *HOUSE], starts_at=None),
            "A duel has two entrants, not 3",
        ),
    ],
)
def test_it_fails_with_the_reason_if_its_entrants_will_never_come(app, spoil, reason):
    source = Cup(app.admin, entrants=HOUSE, starts_at=later(days=1), **QUICK)
    final = final_of(app, source, format="duel")

    assert spoil(source).ok
    play_pieces(app)
    play_pieces(app)

    failed = final.read()
    assert (failed["status"], failed["entrants"]) == ("failed", [])
    assert reason in failed["reason"]


def test_settings_that_do_not_fit_are_named(app):
    earlier = Cup(app.admin, entrants=HOUSE, starts_at=later(days=1))
    source = Cup(app.admin, entrants=HOUSE, starts_at=later(days=1))

    def refused(top=None, **fields):
        answer = propose(app.admin, entrants_from={"tournament": source.id, "top": top}, **fields)
        return list(problem(answer, 422)["errors"])

    assert refused(entrants=["counter"]) == refused(top=1) == refused(top=3, format="duel") == ["entrants"]
    assert (refused(open=True), refused(top=0)) == (["open"], ["entrants_from.top"])
    for cup in earlier, source:
        assert list(problem(cup.change(entrants_from={"tournament": source.id}), 422)["errors"]) == [
            "entrants_from"
        ]
    query, wanted = "?dry_run=true", {"tournament": source.id, "top": 8}
    assert ok(propose(app.admin, query, format="knockout", entrants_from=wanted))["matches"] == 7


def test_marking_on_fresh_cards_keeps_late_work_late_and_a_retired_bot_in(app):
    retiring = app.player()
    punctual, retired = ready(app, app.player()), ready(app, retiring)
    source = finished(app, [punctual, retired], format="gauntlet", baselines=["random"])
    late = ready(app, app.player())
    ok(source.join(app.admin, late), 201)
    play_pieces(app)
    assert retiring.delete(f"/v1/bots/{retired}").status_code < 300
    final = final_of(app, source, format="gauntlet")
    play_pieces(app)
    before, after = (
        {row["bot"]: (row["status"], row["late"]) for row in each.gradebook() if row["bot"]}
        for each in (source, final)
    )
    assert all(after[bot] == before[bot] for bot in (punctual, retired, late))
    assert after[late] != after[punctual] == after[retired]


def test_a_players_final_keeps_to_a_players_limit_though_its_source_has_grown(app):
    player = app.player()
    source = Cup(player, entrants=HOUSE, starts_at=later(days=1), **QUICK)
    most = app.ctx.settings.limits.max_games_per_player_tournament
    final = Cup(player, entrants_from={"tournament": source.id}, games_per_match=most)
    ok(source.change(entrants=[*HOUSE, ready(app, player)]))
    ok(source.post("/start"))
    play_pieces(app, most=3)
    play_pieces(app, most=0)
    assert final.read()["status"] == "failed"
    assert f"{most:,}" in final.read()["reason"]
