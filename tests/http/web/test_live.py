"""A page that stays open follows the server, and disturbs nobody who is using it."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import made_up_round_robin
from tests.support.tournaments import ready
from tests.support.work import schedule

pytestmark = pytest.mark.usefixtures("chromium")


def hurry(page):
    """Has the page's timers, from its next load on, run twenty times as fast."""
    page.route(
        "**/static/theme.js",
        lambda route: route.fulfill(
            content_type="text/javascript",
            body="const later = setTimeout; setTimeout = (act, ms) => later(act, ms / 20);",
        ),
    )
    page.reload()


def test_a_ruling_reaches_the_open_page_of_a_finished_tournament(site, open_page):
    cup = made_up_round_robin(site.ctx, ["first", "second", "third"], 2)
    site.sql("UPDATE matches SET status = 'finished' WHERE tournament_id = %s", cup)
    site.sql("UPDATE tournaments SET status = 'finished', finished_at = now() WHERE id = %s", cup)
    page = open_page(site, f"/tournaments/{cup}")
    hurry(page)
    site.admin.post(f"/v1/tournaments/{cup}/disqualifications", json={"bot": "first", "reason": "Copied."})
    expect(page.get_by_role("main")).to_contain_text("was disqualified: Copied.")
    expect(page.locator(".standings tbody tr")).to_have_count(2)


def test_a_refresh_that_hangs_is_owned_up_to_and_tried_again(site, open_page):
    cup = schedule(site.admin, [], open=True)
    page = open_page(site, f"/tournaments/{cup}")
    page.route(f"**/{cup}", lambda route: route.request.resource_type == "fetch" or route.continue_())
    hurry(page)
    expect(page.locator("#stale")).to_be_visible()
    site.admin.post(f"/v1/tournaments/{cup}/entrants", json={"bot": "greedy"})
    page.unroute(f"**/{cup}")
    expect(page.get_by_role("row", name="greedy")).to_be_visible()
    expect(page.locator("#stale")).to_be_hidden()


def test_the_bot_chosen_to_join_with_stays_chosen_while_the_choices_change(site, open_page):
    player, cup = site.player(), schedule(site.admin, [], open=True)
    taken, chosen, _ = (ready(site, player) for _ in range(3))
    page = open_page(site, f"/tournaments/{cup}", site.admin_token)
    hurry(page)
    page.get_by_label("Bot", exact=True).select_option(chosen)
    player.post(f"/v1/tournaments/{cup}/entrants", json={"bot": taken})
    expect(page.get_by_role("row", name=taken)).to_be_visible()
    expect(page.get_by_label("Bot", exact=True)).to_have_value(chosen)


def test_a_double_click_signs_up_once_and_a_reload_offers_a_new_token(site, open_page):
    page = open_page(site, f"/sign-up?code={site.admin.post('/v1/invites').json()['code']}")
    page.get_by_label("Name", exact=True).fill("Twice")
    sent = page.evaluate("""() => {
        const sent = [];
        addEventListener("submit", (event) => sent.push(!event.defaultPrevented));
        for (const _ of "12") document.querySelector("main button").click();
        return sent;
    }""")
    assert sent == [True, False]
    expect(page.locator("#new-token")).to_be_visible()
    expect(page).to_have_url(f"{site.url}/account")
    page.reload()
    expect(page.get_by_role("button", name="Make a new token")).to_be_visible()


def test_enter_in_the_schedule_form_only_estimates(site, open_page):
    before = site.sql("SELECT count(*) FROM tournaments")
    page = open_page(site, "/schedule?entrant=greedy&entrant=random", site.admin_token)
    page.get_by_label("Name", exact=True).fill("Cup")
    for games in "10", "20":
        page.get_by_label("Games in a match").fill(games)
        page.keyboard.press("Enter")
        expect(page.get_by_role("main")).to_contain_text(f"{games} games in 1 match")
    assert site.sql("SELECT count(*) FROM tournaments") == before
