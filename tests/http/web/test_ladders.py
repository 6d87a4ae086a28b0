"""A ladder's pages, from scheduling it to holding its final."""

import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
import segno
from playwright.sync_api import expect

from eights_service.http.web.tournaments.rank_chart import RankChart
from tests.support.pages import Visitor, form_values, hidden_fields, links_on, words_of
from tests.support.tournaments import later, ready
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, admitted, finished, schedule

SHEDDER = """
def play(view):
    return max(view.legal_moves, key=lambda move: view.points(move.card) % 50 if move.card else 0)
"""
SHORT_GAMES = '{"target_score": 50}'


def caught_up(server, path):
    wait_until(lambda: server.admin.get(f"/v1{path}/standings?wait=10").json()["caught_up"], 240)
    return server.admin.get(f"/v1{path}/standings").json()["items"]


def test_a_ladder_is_scheduled_joined_climbed_ended_and_followed_by_a_final(server):
    host, player = Visitor(server.url, server.admin_token), server.player()
    author, guest = Visitor(server.url, player.token), Visitor(server.url)
    fields = {"ladder": "true", "open": "true", "ends_at": later(hours=2), "rules": SHORT_GAMES}
    made = host.send_form("/schedule", name="Evening", entrants=["greedy", "random"], **fields)
    path = made.headers["Location"]
    assert re.search(r"Running.*2 hours left.*Join at", words_of(guest.get(path)))

    admitted(player, "climber", source=RANDOM_BOT)
    assert f'value="{path.rpartition("/")[2]}"' in author.get("/submit").text
    assert author.send_form(f"{path}/join", bot="climber").status_code == 303
    caught_up(server, path)
    admitted(player, "climber", source=SHEDDER)
    rows = caught_up(server, path)

    for page in guest.get(path), guest.get(f"{path}/projector"):
        shown = re.findall(r'data-row="(\w+)"(.*?)</(?:tr|li)>', page.text, re.S)
        for row, (bot, html) in zip(rows, shown, strict=True):
            places = row["previous_rank"] - row["rank"]
            arrow = [f"{'▲' if places > 0 else '▼'}{abs(places)}"] if places else []
            assert (bot, re.findall(r"[▲▼]\d+", html)) == (row["bot"], arrow)
        assert "Just submitted climber v2" in words_of(page)
        assert page.text.count("<polyline") == len(rows)
    history = server.admin.get(f"/v1{path}/history?bot=climber").json()["items"]
    rates = {row["version"]: row["win_rate"] for row in history}
    verdict = f"{100 * abs(rates[2] - rates[1]):.1f} percentage points (better|worse) than version 1"
    for page in author.get(path), author.get(links_on(author.get("/bots/climber"))["Compare its versions"]):
        assert re.search(verdict, words_of(page))

    form = host.get(links_on(host.get(path))["Hold a final"])
    final = host.post("/schedule", data=form_values(form) | {"games_per_match": "2"}).headers["Location"]
    assert "Waiting for the tournament" in words_of(guest.get(f"{final}/projector"))
    assert host.send_form(f"{path}/end").status_code == 303
    finished(server.admin, final.rpartition("/")[2])
    assert "Join at" not in words_of(guest.get(path))
    held = server.admin.get(f"/v1{final}").json()
    assert (held["format"], len(held["entrants"]), held["rules"]["target_score"]) == ("knockout", 3, 50)


def test_a_newcomer_is_marked_with_its_progress_and_may_leave_a_running_ladder(site):
    player = site.player()
    bot, author = ready(site, player), Visitor(site.url, player.token)
    path = f"/tournaments/{schedule(site.admin, ['greedy'], ladder=True, open=True)}"
    author.send_form(f"{path}/join", bot=bot)
    page = author.get(path)
    assert re.search(f"Catching up.*version 1 plays.*{bot} v1 .yours.v1 waits to play", words_of(page))
    assert '<progress max="100" value="0"' in author.get(f"{path}/projector").text
    assert author.post(f"{path}/leave", data=hidden_fields(page)).status_code == 303
    assert [each["bot"] for each in site.admin.get(f"/v1{path}").json()["entrants"]] == ["greedy"]


def test_a_gauntlet_ladder_is_marked_on_fresh_cards_by_one_form(site):
    ladder = schedule(
        site.admin, ["greedy"], format="gauntlet", baselines=["random"], ladder=True, ruleset="pesten"
    )
    host = Visitor(site.url, site.admin_token)
    form = host.get(links_on(host.get(f"/tournaments/{ladder}"))["Mark it on fresh cards"])
    marking = site.admin.get(
        "/v1" + host.post("/schedule", data=form_values(form)).headers["Location"]
    ).json()
    assert (marking["entrants_from"]["tournament"], marking["ruleset"]) == (ladder, "pesten")
    assert [each["bot"] for each in marking["baselines"]] == ["random"]


def test_the_qr_code_leads_to_signing_up_with_the_invite_code(site):
    path = f"/tournaments/{schedule(site.admin, [], ladder=True, open=True)}"
    guest = Visitor(site.url)
    page = guest.get(f"{path}/projector?code=AB-CD")
    strokes = re.findall(r"M(\d+) (\d+)\.5h(\d+)", page.text)
    drawn = {(int(x) + step, int(y)) for x, y, length in strokes for step in range(int(length))}
    rows = segno.make_qr(f"{site.url}{path}?code=AB-CD", error="m").matrix
    assert drawn == {(x + 4, y + 4) for y, row in enumerate(rows) for x, dark in enumerate(row) if dark}
    assert "Invite code AB-CD" in words_of(page)
    assert (
        'value="AB-CD"'
        in guest.get(links_on(guest.get(f"{path}?code=AB-CD"))["Sign up with an invite code"]).text
    )


def test_a_page_that_is_up_to_date_is_not_sent_again_and_is_nobody_elses(site):
    cup = schedule(site.admin, ["greedy"], ladder=True, open=True)
    path, guest, host = f"/tournaments/{cup}", Visitor(site.url), Visitor(site.url, site.admin_token)

    def version():
        return {"If-None-Match": re.search(r'data-version=("\w+")', guest.get(path).text)[1]}

    # A version lasts until the minute changes at most.
    wait_until(lambda: guest.get(path, headers=version()).status_code == 304)
    seen = version()
    assert "End now" in host.get(path, headers=seen).text
    assert "End now" not in guest.get(path).text
    site.admin.post(f"/v1{path}/entrants", json={"bot": "counter"})
    assert "counter" in guest.get(path, headers=seen).text


def test_a_line_of_the_chart_holds_a_rank_until_it_changes_and_no_name_covers_another():
    start = datetime(2030, 1, 1, tzinfo=UTC)
    rows = [SimpleNamespace(bot=bot, version=2, rank=rank) for bot, rank in (("a", 1), ("b", 99), ("c", 100))]
    moves = [
        SimpleNamespace(bot="a", version=version, rank=rank, at=start + timedelta(hours=hours))
        for version, rank, hours in ((1, 10, 0), (2, 1, 1))
    ]
    chart = RankChart(rows, moves, start + timedelta(hours=2))
    points = [tuple(map(float, point.split(","))) for point in chart.lines[0].points.split()]
    assert [y for _, y in points] == [(chart.TOP + chart.BOTTOM) / 2] * 2 + [chart.TOP] * 3
    assert points[2][0] == (chart.LEFT + chart.RIGHT) / 2
    assert [line.label for line in chart.lines] == [chart.TOP, chart.BOTTOM - 19, chart.BOTTOM]


@pytest.mark.usefixtures("chromium")
def test_the_time_left_counts_down_by_itself(site, open_page):
    ladder = schedule(site.admin, [], ladder=True, open=True, ends_at=later(hours=1, minutes=30))
    clock = open_page(site, f"/tournaments/{ladder}/projector").locator(".time-left time")
    expect(clock).to_have_text(re.compile(r"^1:\d\d:\d\d$"))
    expect(clock).not_to_have_text(clock.inner_text())
