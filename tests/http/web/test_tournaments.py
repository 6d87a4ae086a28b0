"""A tournament's pages in each format, and after each way that things can go."""

import re

from tests.support.pages import Visitor, links_on, made_up_round_robin, words_of
from tests.support.results import recount
from tests.support.work import RANDOM_BOT, admitted, finished, schedule


def words_on(site, path):
    return words_of(Visitor(site.url).get(path))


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
    for path in f"/tournaments/{cup}", f"/bots/{bot}":
        links = {text.lower(): link for text, link in links_on(Visitor(server.url).get(path)).items()}
        assert words_on(server, links["its matches"]).count("Doesn't count") == 2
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


def test_a_match_gives_its_result_and_lists_the_games_that_one_entrant_lost(server):
    cup = schedule(server.admin, ["counter", "greedy", "random"], table_size=3, games_per_match=12, seed="a")
    finished(server.admin, cup)
    [match] = server.admin.get(f"/v1/tournaments/{cup}/matches").json()["items"]
    games = server.admin.get(f"/v1/matches/{match['id']}/games").json()["items"]
    for bot in (each["bot"] for each in match["entrants"]):
        page, own = words_on(server, f"/matches/{match['id']}?bot={bot}&outcome=lost"), recount(games)[bot]
        assert f"{bot} v1 {own['wins']:g} {own['wins'] / 12:.1%}" in page
        lost = [
            game for game in games if bot not in (game["seats"][seat]["bot"] for seat in game["winner_seats"])
        ]
        assert re.findall(r"Game (\d+-\d+)", page) == [game["id"] for game in lost]


def test_matches_are_narrowed_to_one_bots_outcome_as_in_the_api(server):
    cup = schedule(server.admin, ["counter", "greedy", "random"], games_per_match=100, seed="a")
    finished(server.admin, cup)
    for outcome in ("won", "lost"):
        address = f"/tournaments/{cup}/matches?bot=greedy@1&outcome={outcome}"
        [match] = server.admin.get(f"/v1{address}").json()["items"]
        assert re.findall(r"Match (\d+)", words_on(server, address)) == [match["id"]]
    for query in ("outcome=lost", "outcome=sulked"):
        assert len(re.findall(r"Match \d+", words_on(server, f"/tournaments/{cup}/matches?{query}"))) == 3


def test_tournaments_are_narrowed_by_who_scheduled_them_and_by_bot(server):
    player, later = server.player(), {"starts_at": "2999-01-01T00:00:00Z"}
    schedule(player, ["counter", "greedy"], name="Counted", **later)
    schedule(player, ["random", "greedy"], name="Chancy", **later)
    schedule(server.admin, ["counter", "greedy"], name="Official", **later)

    def listed(query):
        return re.findall("Counted|Chancy|Official", words_on(server, f"/tournaments?{query}"))

    assert listed(f"owner={player.name}&bot=") == ["Chancy", "Counted"]
    assert listed(f"owner={player.name}&bot=counter") == ["Counted"]
    assert listed("owner=nobody") == listed("bot=nothing") == []


def test_only_those_who_may_are_offered_to_delete_a_tournament(world):
    path, owner = f"/tournaments/{world.new_finished()}", Visitor(world.server.url, world.owner.token)
    assert f"{path}/delete" not in Visitor(world.server.url, world.other.token).get(path).text
    assert f"{path}/delete" in owner.get(path).text
    owner.send_form(f"{path}/delete")
    assert owner.get(path).status_code == 404
