"""What people come to do, in a real browser against a whole server."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.support.endpoints import StubEndpoint
from tests.support.work import RANDOM_BOT, admitted, finished, schedule

pytestmark = pytest.mark.usefixtures("chromium")

MARKUP = '<img src=x onerror="document.title=1"></textarea>{{7*7}}'


def press(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).first.click()


def test_a_newcomer_signs_up_mends_a_bot_and_follows_it_down_to_a_replay(server, open_page):
    code = server.admin.post("/v1/invites").json()["code"]
    page = open_page(server, "/")
    follow(page, "sign up")
    page.get_by_label("Invite code").fill(code.lower())
    page.get_by_label("Name", exact=True).fill("Team Newcomer")
    press(page, "Sign up")
    token = page.locator("#new-token").inner_text()
    assert server.anonymous.get("/v1/me", headers={"Authorization": f"Bearer {token}"}).ok

    follow(page, "Submit your first bot")
    starter = page.get_by_label("Python code").input_value()
    mistaken = "\n" + starter.replace("view.legal_moves if", "view.legal if")
    page.get_by_label("Name", exact=True).fill("new comer")
    page.get_by_label("Python code").fill(mistaken)
    press(page, "Submit")
    expect(page.get_by_label("Name", exact=True)).to_have_accessible_description(re.compile("only letters"))
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    expect(page.get_by_label("Python code")).to_have_value(mistaken)
    page.get_by_label("Name", exact=True).fill("newcomer")
    press(page, "Submit")
    expect(page.locator("#admission")).to_contain_text(
        re.compile("not admitted.*AttributeError.*line 4", re.S)
    )

    follow(page, "Submit a new version")
    expect(page.get_by_label("Python code")).to_have_value(mistaken)
    page.get_by_label("Python code").fill(starter)
    press(page, "Submit")
    expect(page.locator("#admission")).to_contain_text("Version 2 was admitted")

    follow(page, "Schedule a tournament")
    page.get_by_label("Name", exact=True).fill("First try")
    page.get_by_label("Games in a match").fill("10")
    press(page, "Schedule")
    expect(page.locator("#summary")).to_contain_text("Finished")
    rows = finished(server.admin, page.url.rpartition("/")[2])
    rates = [f"{row['win_rate']:.1%}{'*' if row['tie_break'] else ''}" for row in rows]
    expect(page.locator(".standings .rate")).to_have_text(rates)
    with page.expect_download() as download:
        follow(page, "Standings (CSV)")
    saved = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["bot"] for row in saved] == [row["bot"] for row in rows]

    follow(page, "Crosstable")
    page.locator(".crosstable td a").first.click()
    follow(page, re.compile("^Game "))
    expect(page.locator(".hand .card")).to_have_count(10)

    page.goto(f"{server.url}/bots/newcomer")
    expect(page.get_by_role("row", name="First try")).to_contain_text("of 2")


def test_a_player_signs_in_to_join_while_the_room_watches_the_projector(server, open_page):
    player = server.player()
    admitted(player, "joiner", source=RANDOM_BOT)
    tournament = schedule(server.admin, ["greedy"], open=True, games_per_match=6)
    room = open_page(server, f"/tournaments/{tournament}/projector")

    page = open_page(server, f"/tournaments/{tournament}")
    follow(page, "Sign in to join")
    page.get_by_label("Token").fill(f" {player.token} ")
    press(page, "Sign in")
    press(page, "Join")
    expect(page.get_by_role("row", name="joiner")).to_be_visible()

    organiser = open_page(server, f"/tournaments/{tournament}", server.admin_token)
    organiser.once("dialog", lambda question: question.accept())
    press(organiser, "Start now")
    expect(room.locator("#board")).to_contain_text(re.compile("Finished.*joiner", re.S))
    expect(room.locator("#board .range")).to_have_count(2)
    expect(room.locator("body")).to_have_attribute("data-refresh-seconds", "10")


def test_a_bot_is_submitted_as_a_file_or_by_its_url(server, open_page):
    page = open_page(server, "/submit", server.player().token)
    page.get_by_label("Name", exact=True).fill("from-a-file")
    page.get_by_label("A file").check()
    expect(page.get_by_label("Python code")).to_be_hidden()
    file = {"name": "bot.py", "mimeType": "text/x-python", "buffer": RANDOM_BOT.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    press(page, "Submit")
    expect(page.locator("#admission")).to_contain_text("was admitted")

    with StubEndpoint() as endpoint:
        page.goto(f"{server.url}/submit")
        page.get_by_label("Name", exact=True).fill("from-a-url")
        page.get_by_label("A URL").check()
        page.get_by_label("URL", exact=True).fill(endpoint.url)
        press(page, "Submit")
        expect(page.locator("#admission")).to_contain_text("was admitted")


def test_a_file_past_the_limit_is_refused_beside_its_field_and_what_was_typed_stays(site, open_page):
    page = open_page(site, "/submit", site.admin_token)
    page.get_by_label("Name", exact=True).fill("heavy")
    page.get_by_label("A file").check()
    file = page.get_by_label("File", exact=True)
    file.set_input_files({"name": "bot.py", "mimeType": "text/x-python", "buffer": b"#" * 1_100_000})
    press(page, "Submit")
    expect(file).to_have_accessible_description(re.compile("1,100,000 bytes, and the most is 2,000"))
    expect(page.get_by_label("Name", exact=True)).to_have_value("heavy")

    page.get_by_label("Pasted code").check()
    press(page, "Submit")
    expect(page.locator("#admission")).to_contain_text("Being checked")


def test_users_text_stays_text_on_every_page_that_shows_it(server, open_page):
    player = server.player(MARKUP)
    source = f"""print({MARKUP!r})
def play(view):
    return {MARKUP!r} if view.rules.target_score == 9 else view.legal_moves[0]
"""
    admitted(player, "marked-up", source=source, note=MARKUP)
    cup = schedule(player, ["marked-up", "random"], name=MARKUP, games_per_match=2, rules={"target_score": 9})
    finished(player, cup)

    page = open_page(server, "/", player.token)
    for path in (
        *(
            "/tournaments",
            f"/tournaments/{cup}",
            f"/tournaments/{cup}/projector",
            f"/tournaments/{cup}/rules",
        ),
        *("/bots", "/bots/marked-up/versions", "/bots/marked-up/faults", "/bots/marked-up/logs"),
    ):
        page.goto(server.url + path)
        expect(page.get_by_role("main")).to_contain_text(MARKUP)
        assert page.locator("main img").count() == 0
    page.goto(f"{server.url}/submit?revise=marked-up")
    expect(page.get_by_label("Python code")).to_have_value(source)


def test_the_theme_follows_the_system_until_it_is_switched_and_is_then_remembered(server, open_page):
    page = open_page(server, "/", color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 23, 20)")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.goto(f"{server.url}/bots")
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 243, 234)")


def test_every_page_fits_a_phone_and_labels_its_controls(world, open_page):
    cup = f"/tournaments/{world.finished}"
    page = open_page(world.server, "/", world.owner.token, viewport={"width": 360, "height": 740})
    for path in (
        *(
            "/",
            "/bots",
            "/submit",
            "/schedule",
            "/sign-up",
            f"/bots/{world.bot}",
            f"/bots/{world.bot}/faults",
        ),
        *(cup, f"{cup}/crosstable", f"{cup}/matches", f"{cup}/rules", f"/games/{world.game}"),
    ):
        page.goto(world.server.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        unlabelled = page.locator("input:not([type=hidden]), select, textarea, button").evaluate_all(
            "all => all.filter(c => !c.labels.length && !c.ariaLabel)"
            ".filter(c => !c.matches('button') || !c.textContent.trim()).map(c => c.outerHTML)"
        )
        assert unlabelled == [], path
