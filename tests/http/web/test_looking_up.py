"""From a tournament's standings to what lies behind them, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.results import recount
from tests.support.work import finished, schedule

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("chromium")]


def test_a_fault_badge_leads_to_that_tournaments_faults_and_they_lead_to_the_log(world, open_page):
    cup = world.new_finished()
    [count] = [row["fault_count"] for row in finished(world.owner, cup) if row["bot"] == world.bot]
    page = open_page(world.server, f"/tournaments/{cup}", world.owner.token)
    page.locator("a.badge.fault:visible").click()
    faults = page.get_by_role("heading", name="An exception")
    expect(faults).to_have_count(count)
    page.get_by_role("link", name="Show all its faults").click()
    expect(faults.nth(count)).to_be_visible()

    page.get_by_role("link", name="See what it printed").first.click()
    expect(page).to_have_url(re.compile(f"/bots/{world.bot}@1/logs$"))
    expect(page.locator("#content pre").first).to_contain_text(world.mark)


def test_a_disqualified_entrants_matches_are_listed_as_set_aside(world, open_page):
    page = open_page(world.server, f"/tournaments/{world.new_disqualified()}")
    page.get_by_role("link", name="Its matches").click()
    expect(page.get_by_role("row", name="Doesn't count")).to_have_count(2)
    page.get_by_role("link", name=re.compile(r"^Match \d")).first.click()
    expect(page.get_by_role("main")).to_contain_text("set this match aside")


def test_a_match_gives_the_pairs_result_and_the_games_that_one_of_them_lost(server, open_page):
    cup = schedule(server.admin, ["greedy", "counter"], games_per_match=12, seed="lost")
    finished(server.admin, cup)
    [match] = server.admin.get(f"/v1/tournaments/{cup}/matches").json()["items"]
    games = server.admin.get(f"/v1/matches/{match['id']}/games").json()["items"]
    page = open_page(server, f"/matches/{match['id']}")
    row = page.locator(".results").get_by_role("row", name="greedy")
    expect(row.get_by_role("cell").first).to_have_text(f"{recount(games)['greedy']['wins']:g}")
    row.get_by_role("link", name="Games it lost").click()
    lost = [
        game for game in games if "greedy" not in (game["seats"][at]["bot"] for at in game["winner_seats"])
    ]
    assert 0 < len(lost) < len(games)
    expect(page.locator(".games tbody th")).to_have_text([f"Game {game['id']}" for game in lost])
