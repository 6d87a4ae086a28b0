"""The slips that people make while entering and scheduling, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.http.web.tour import press
from tests.support.clients import HttpClient
from tests.support.pages import Visitor
from tests.support.tournaments import FIRST_MOVE, judge, pairs, ready, submit
from tests.support.work import schedule

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("chromium")]

CUP = "/schedule?name=Cup&entrant=greedy&entrant=random"


def field(page, label):
    return page.get_by_label(label, exact=True)


@pytest.mark.parametrize(
    ("path", "button", "table"),
    [("/sign-up", "Sign up", "users"), ("/submit", "Submit", "versions"), (CUP, "Schedule", "tournaments")],
)
def test_a_form_that_reaches_the_server_twice_makes_one_thing(site, open_page, path, button, table):
    code = site.admin.post("/v1/invites").json()["code"]
    page = open_page(site, *((f"{path}?code={code}",) if table == "users" else (path, site.admin_token)))
    field(page, "Name").fill(f"twice-{code}")
    [(before,)] = site.sql(f"SELECT count(*) FROM {table}")
    dropped = []

    def send_twice(route):
        """As after a double click, the browser sees only the second answer."""
        sent = route.request
        dropped.append(
            Visitor(site.url).post(
                sent.url.removeprefix(site.url), data=sent.post_data_buffer, headers=sent.all_headers()
            )
        )
        route.continue_()

    page.route(site.url + path.partition("?")[0], send_twice, times=1)
    press(page, button)
    assert [answer.ok for answer in dropped] == [True]
    assert site.sql(f"SELECT count(*) FROM {table}") == [(before + 1,)]
    if table == "users":
        assert HttpClient(site.url, page.locator("#new-token").inner_text()).get("/v1/me").ok
    else:
        expect(page).to_have_url(site.url + dropped[0].headers["Location"])


def test_the_pages_say_that_no_version_will_play_and_then_which_one_does(site, open_page):
    player, cup = site.player(), schedule(site.admin, ["greedy", "random"], open=True)
    bot = submit(player, tournament=cup)
    judge(site, bot, "rejected")
    page = open_page(site, f"/tournaments/{cup}", player.token)
    expect(page.locator("#join h2")).to_have_text("No version of yours will play")
    page.goto(f"{site.url}/bots/{bot}")
    expect(page.locator("#admission")).to_contain_text("no version will play")

    ready(site, player, bot)
    site.admin.post(f"/v1/tournaments/{cup}/start")
    page.get_by_role("link", name="Submit a new version").click()
    page.wait_for_load_state()
    press(page, "Submit")
    judge(site, bot, "ready")
    expect(page.locator("#admission")).to_contain_text("version 2 plays. Version 3 came after entries closed")


def test_pasted_code_is_kept_when_the_sign_in_has_ended(site, open_page):
    player = site.player()
    page = open_page(site, "/submit", player.token)
    field(page, "Name").fill("outliver")
    page.get_by_label("Python code").fill(source := f"\n# <b>&amp;\n{FIRST_MOVE}")
    page.context.clear_cookies()
    press(page, "Submit")
    field(page, "Token").fill(player.token)
    press(page, "Sign in")
    expect(page.get_by_label("Python code")).to_have_value(source)
    press(page, "Submit")
    assert player.get("/v1/bots/outliver/versions/1/source").text == source


def test_a_guest_who_signs_up_from_a_tournament_comes_back_to_it(site, open_page):
    path = f"/tournaments/{schedule(site.admin, [], open=True)}"
    page = open_page(site, path)
    page.get_by_role("link", name="Sign up with an invite code").click()
    field(page, "Invite code").fill(site.admin.post("/v1/invites").json()["code"])
    field(page, "Name").fill("Follower")
    press(page, "Sign up")
    page.get_by_role("link", name="Go back to where you were").click()
    expect(page).to_have_url(site.url + path)
    expect(page.get_by_role("link", name="Submit a new bot to it")).to_be_visible()


def test_an_estimate_of_an_open_tournament_asks_how_many_will_enter(site, open_page):
    page = open_page(site, "/schedule?name=Cup", site.admin_token)
    page.locator("[name=open]").check()
    press(page, "Estimate its size")
    expect(field(page, "How many will enter?")).to_be_focused()
    field(page, "How many will enter?").fill("10")
    press(page, "Estimate its size")
    expect(page.get_by_role("main")).to_contain_text("4,500 games in 45 matches")


def test_three_mistakes_are_named_at_once_and_a_loose_zone_or_number_is_none(site, open_page):
    page = open_page(site, CUP, site.admin_token)
    start, games = page.locator("#starts_at"), field(page, "Games in a match")
    field(page, "Time zone").fill("europe/berlin")
    start.fill("2036-03-30T02:30")
    games.fill("many")
    field(page, "Particular versions").fill("nobody")
    press(page, "Schedule")
    expect(page.locator(".error")).to_contain_text(["no bot named 'nobody'", "whole number", "skip 02:30"])

    start.fill("2036-03-30T03:30")
    games.fill("2,000")
    field(page, "Particular versions").clear()
    press(page, "Schedule")
    cup = site.admin.get("/v1" + page.url.removeprefix(site.url)).json()
    assert (cup["starts_at"], cup["games_per_match"]) == ("2036-03-30T01:30:00Z", 2000)


def test_a_tournament_that_could_not_start_is_scheduled_only_after_a_warning(site, open_page):
    page = open_page(
        site, "/schedule?name=Lonely&entrant=greedy&starts_at=2999-01-01T00:00", site.admin_token
    )
    press(page, "Schedule")
    expect(page.get_by_role("main")).to_contain_text(re.compile("Are you sure.*needs at least 2 entrants"))
    assert site.sql("SELECT id FROM tournaments WHERE name = 'Lonely'") == []
    press(page, "Schedule anyway")
    expect(page.get_by_role("heading", level=1)).to_have_text("Lonely")


def test_withdrawing_one_of_two_versions_leaves_the_other(site, open_page):
    bot = ready(site, site.admin, ready(site, site.admin))
    cup = schedule(site.admin, [f"{bot}@1", f"{bot}@2"], open=True)
    page = open_page(site, f"/tournaments/{cup}", site.admin_token)
    page.get_by_role("row", name=f"{bot} v1").get_by_role("button", name="Withdraw").click()
    expect(page.get_by_role("row", name=bot)).to_have_count(1)
    assert pairs(site.admin.get(f"/v1/tournaments/{cup}").json()["entrants"]) == [(bot, 2)]


def test_a_slow_bots_next_version_keeps_its_move_time(site, open_page):
    player = site.player()
    bot = ready(site, player, move_time_ms=4000)
    page = open_page(site, f"/submit?revise={bot}", player.token)
    expect(field(page, "Time for a move (ms)")).to_have_value("4000")
    press(page, "Submit")
    newest = player.get(f"/v1/bots/{bot}").json()
    assert (newest["version"], newest["move_time_ms"]) == (2, 4000)


def test_someone_who_was_disabled_can_sign_out(site, open_page):
    player = site.player()
    page = open_page(site, "/bots", player.token)
    site.admin.patch(f"/v1/users/{player.name}", json={"disabled": True})
    page.get_by_role("button", name="Sign out").click()
    expect(page).to_have_url(f"{site.url}/")
    site.admin.patch(f"/v1/users/{player.name}", json={"disabled": False})
    page.reload()
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()
