from tests.support.apps import problem
from tests.support.tournaments import HOUSE, Cup, crowd, later, ok, pairs, ready, submit


def call_it_finished(app, cup):
    app.sql("UPDATE matches SET status = 'finished' WHERE tournament_id = %s AND counts", cup.id)
    app.sql("UPDATE tournaments SET status = 'finished' WHERE id = %s", cup.id)


def seeds_on_show(cup):
    shown = cup.read()
    return [each["seed"] is not None for each in (shown, *shown["redeals"])]


def test_a_redeals_seed_is_secret_while_it_deals_and_no_seed_is_hidden_again(app):
    cup = Cup(app.admin, entrants=HOUSE)

    cup.post("/redeals", bot="greedy", reason="One.")
    assert seeds_on_show(cup) == [False, False]
    call_it_finished(app, cup)
    assert seeds_on_show(cup) == [True, True]
    cup.post("/redeals", bot="greedy", reason="Two.")

    assert seeds_on_show(cup) == [True, True, False]
    assert [match["status"] for match in cup.matches()] == ["cancelled", "finished", "scheduled"]
    assert cup.read()["progress"]["games_total"] == 100


def test_a_ruling_needs_a_reason_an_entrant_and_a_tournament_that_has_started(app):
    running, waiting = Cup(app.admin, entrants=HOUSE), Cup(app.admin, entrants=HOUSE, starts_at=later(days=1))

    for ruling in ("/redeals", "/disqualifications"):
        assert "reason" in problem(running.post(ruling, bot="greedy", reason=" "), 422)["errors"]
        assert "bot" in problem(running.post(ruling, bot="nobody", reason="Why"), 422)["errors"]
        problem(waiting.post(ruling, bot="greedy", reason="Why"), 409)
    assert running.read() == running.created


def test_a_redeal_does_not_bring_back_a_disqualified_opponent(app):
    [cheat] = crowd(app, 1)
    cup = Cup(app.admin, entrants=[cheat, *HOUSE])
    cup.post("/disqualifications", bot=cheat, reason="Copied.")

    cup.post("/redeals", bot="greedy", reason="Again.")

    [counting] = [match for match in cup.matches() if match["counts"]]
    assert [each["bot"] for each in counting["entrants"]] == HOUSE


def test_late_work_is_for_an_admin_to_add_to_a_gauntlet_once_it_has_passed_admission(app):
    ada = app.player()
    gauntlet = Cup(app.admin, format="gauntlet", entrants=["random"], baselines=["greedy"], open=True)
    gauntlet.post("/start")
    bot = ready(app, ada)

    assert "Entries closed" in problem(gauntlet.join(ada, bot), 409)["detail"]
    problem(Cup(app.admin, entrants=HOUSE).join(app.admin, bot), 409)
    assert "being checked" in problem(gauntlet.join(app.admin, submit(ada, bot)), 409)["detail"]
    assert ok(gauntlet.join(app.admin, f"{bot}@1"), 201)["version"] == 1
    assert gauntlet.read()["progress"]["games_total"] == 4000


def test_only_a_disqualified_entrant_can_be_reinstated(app):
    cup = Cup(app.admin, entrants=HOUSE)
    problem(cup.reinstate("greedy"), 404)


def test_a_reinstated_entrant_plays_the_matches_that_were_cut_short_but_not_against_the_disqualified(app):
    [cheat] = crowd(app, 1)
    cup = Cup(app.admin, entrants=[cheat, *HOUSE])
    for bot in (cheat, "greedy"):
        cup.post("/disqualifications", bot=bot, reason="Copied.")
    assert cup.read()["status"] == "finished"

    ok(cup.reinstate("greedy"), 204)

    [counting] = [match for match in cup.matches() if match["counts"]]
    assert (pairs(counting["entrants"]), counting["status"]) == ([("greedy", 1), ("random", 1)], "scheduled")
    assert (cup.read()["status"], cup.read()["progress"]["games_total"]) == ("running", 100)


def test_reinstating_plays_nothing_in_a_cancelled_tournament(app):
    cup = Cup(app.admin, entrants=HOUSE)
    cancelled, matches = ok(cup.post("/cancel")), cup.matches()
    cup.post("/disqualifications", bot="greedy", reason="Copied.")

    ok(cup.reinstate("greedy"), 204)

    assert (cup.read(), cup.matches()) == (cancelled, matches)
