"""What helps an author with the next version."""

from tests.support.pages import Visitor, links_on, words_of
from tests.support.tournaments import judge, submit
from tests.support.work import RANDOM_BOT, admitted, finished, schedule


def test_a_tournament_shows_how_long_each_entrant_thought(server):
    cup = schedule(
        server.admin, [admitted(server.player(), "timed", source=RANDOM_BOT), "greedy"], games_per_match=2
    )
    finished(server.admin, cup)
    [own] = server.admin.get(f"/v1/tournaments/{cup}/thinking").json()["items"]
    assert f"timed v1 {own['mean_ms']} {own['worst_ms']} " in words_of(
        Visitor(server.url).get(f"/tournaments/{cup}/rules")
    )


def test_a_rejection_leads_to_that_versions_log(site):
    player = site.player()
    bot, owner = submit(player), Visitor(site.url, player.token)
    judge(site, bot, "rejected")
    link = links_on(owner.get(f"/bots/{bot}"))["See what it printed"]
    assert (link, owner.get(link).status_code) == (f"/bots/{bot}@1/logs", 200)


def test_a_next_version_keeps_the_move_time_unless_another_is_given(site):
    player = site.player()
    bot, owner = submit(player, move_time_ms=4000), Visitor(site.url, player.token)
    for typed, kept in ("", 4000), ("50", 50):
        assert owner.send_form("/submit", name=bot, source=RANDOM_BOT, move_time_ms=typed).status_code == 303
        assert player.get(f"/v1/bots/{bot}").json()["move_time_ms"] == kept


def test_a_file_that_is_handed_in_keeps_the_move_time(site):
    player, cup = site.player(), schedule(site.admin, [], open=True)
    bot = submit(player, move_time_ms=4000, tournament=cup)
    Visitor(site.url, player.token).send_form(f"/tournaments/{cup}/entry", {"file": ("bot.py", RANDOM_BOT)})
    newest = player.get(f"/v1/bots/{bot}").json()
    assert (newest["version"], newest["move_time_ms"]) == (2, 4000)


def test_a_bot_that_dials_in_is_submitted_and_revised_as_one(site):
    owner = Visitor(site.url, site.player().token)
    assert owner.send_form("/submit", name="caller", way="connect", source="unused").status_code == 303
    assert "Waiting for it to connect" in words_of(owner.get("/bots/caller"))
    assert "Not connected" in words_of(owner.get("/bots"))
    assert 'value="connect" checked' in owner.get("/submit?revise=caller").text


def test_pasted_code_has_the_language_that_is_chosen_and_comes_back_with_it(site):
    player, script = site.player(), "globalThis.play = function (view) { return view.legal_moves[0] }"
    owner = Visitor(site.url, player.token)
    assert (
        owner.send_form("/submit", name="pasted-js", source=script, language="javascript").status_code == 303
    )
    assert player.get("/v1/bots/pasted-js").json()["language"] == "javascript"
    again = owner.get("/submit?revise=pasted-js").text
    assert script in again and 'value="javascript" selected' in again
    assert "bot.js" in owner.get("/bots/pasted-js/versions/1/source").headers["Content-Disposition"]
