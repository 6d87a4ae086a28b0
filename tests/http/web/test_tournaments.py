"""A tournament's pages in each format, and after each way that things can go."""

import re
from html import unescape

from tests.support.pages import Visitor, made_up_round_robin
from tests.support.work import RANDOM_BOT, admitted, finished, schedule


def words_on(site, path):
    page = Visitor(site.url).get(path)
    assert page.status_code == 200, path
    return " ".join(unescape(re.sub(r"<[^>]*>", "", page.text)).split())


def pages_of(site, tournament):
    parts = "", "/projector", "/crosstable", "/matches", "/rules"
    return {part: words_on(site, f"/tournaments/{tournament}{part}") for part in parts}


def test_a_duel_gives_its_verdict(server):
    duel = schedule(server.admin, ["greedy", "random"], format="duel", margin=0.1, seed="pages")
    finished(server.admin, duel)
    pages = pages_of(server, duel)
    assert "greedy v1 wins the duel" in pages[""]
    assert "greedy v1 wins the duel" in pages["/projector"]
    assert "10.0% of an even split" in pages["/rules"]


def test_a_short_gauntlet_names_its_baselines_and_leaves_first_place_pending_draw(server):
    fields = {"format": "gauntlet", "baselines": ["random"], "games_per_match": 4, "rules": {"hand_size": 6}}
    gauntlet = schedule(server.admin, ["greedy", "counter"], seed="pages", **fields)
    finished(server.admin, gauntlet)
    pages = pages_of(server, gauntlet)
    assert "First place isn't settled" in pages[""]
    assert "the same cards against random v1" in pages[""]
    assert "The classic rules, with changes Each player is dealt 6 cards" in pages["/rules"]


def test_rulings_stay_on_show_and_a_retired_bot_keeps_its_page(server):
    player = server.player()
    bot = admitted(player, "ruled-out", source=RANDOM_BOT)
    cup = schedule(server.admin, [bot, "greedy", "random"], games_per_match=2)
    finished(server.admin, cup)
    server.admin.post(f"/v1/tournaments/{cup}/disqualifications", json={"bot": bot, "reason": "Copied."})
    server.admin.post(f"/v1/tournaments/{cup}/redeals", json={"bot": "greedy", "reason": "An outage."})
    finished(server.admin, cup)
    player.delete(f"/v1/bots/{bot}")

    pages = pages_of(server, cup)
    assert "ruled-out v1 was disqualified: Copied." in pages[""]
    assert "greedy v1 were dealt again: An outage." in pages[""]
    assert pages["/matches"].count("Doesn't count") == 3
    assert re.search("Retired.*Disqualified", words_on(server, f"/bots/{bot}"))


def test_a_tournament_cancelled_before_its_start_has_pages_that_say_why_they_are_empty(site):
    cup = schedule(site.admin, [], open=True)
    site.admin.post(f"/v1/tournaments/{cup}/cancel")
    pages = pages_of(site, cup)
    assert re.search("Cancelled.*Nobody is entered", pages[""])
    assert "No games yet" in pages["/crosstable"]


def test_the_front_page_sorts_tournaments_by_status_and_shows_how_far_a_running_one_is(site):
    running = made_up_round_robin(site.ctx, ["hare", "tortoise"], 40, name="Under way")
    site.sql("UPDATE tournaments SET games_done = 10 WHERE id = %s", running)
    ahead = schedule(site.admin, ["greedy"], open=True, name="Ahead")
    site.admin.post(f"/v1/tournaments/{schedule(site.admin, [], open=True, name='Called off')}/cancel")
    order = (
        "Running Under way.*10 of 40 games.*Upcoming Ahead Open to join.*Finished Called off.*How to enter"
    )
    assert re.search(order, words_on(site, "/"))
    assert '<progress max="40" value="10"' in Visitor(site.url).get(f"/tournaments/{running}").text
    assert f"Join at {site.url}/tournaments/{ahead}" in words_on(site, f"/tournaments/{ahead}/projector")


def test_the_score_sheet_and_its_chart_hold_every_round(world):
    game = world.admin.get(f"/v1/games/{world.game}").json()
    page = Visitor(world.server.url).get(f"/games/{world.game}").text
    cells = re.findall(r'<small>\+(\d+)</small><span class="total">(\d+)<', page)
    assert [tuple(map(int, cell)) for cell in cells] == [
        cell for round in game["rounds"] for cell in zip(round["points"], round["totals"], strict=True)
    ]
    lines = re.findall(r'<polyline points="([^"]*)"', page)
    assert [len(line.split()) for line in lines] == [len(game["rounds"]) + 1] * len(game["seats"])


def test_a_crosstable_too_large_for_a_page_is_shown_a_part_at_a_time(site):
    cup = made_up_round_robin(site.ctx, [f"bot{number}" for number in range(66)], 2, matches_per_entrant=2)
    visitor = Visitor(site.url)
    for query, rows, columns in ("", 64, 64), ("?row=64", 2, 64), ("?row=64&column=64", 2, 2):
        page = visitor.get(f"/tournaments/{cup}/crosstable{query}").text
        assert (page.count('<th scope="row">'), page.count("<td")) == (rows, rows * columns)
