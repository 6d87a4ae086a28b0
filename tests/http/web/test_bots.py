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
