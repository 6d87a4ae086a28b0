"""A knockout's bracket, and the host's revealing of it."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.support.pages import Visitor, links_on, words_of
from tests.support.tournaments import crowd
from tests.support.work import finished, schedule

HOUSE = ["counter", "greedy", "random"]


def played(server, **fields):
    cup = schedule(server.admin, HOUSE, format="knockout", games_per_match=4, **fields)
    finished(server.admin, cup)
    stages = server.admin.get(f"/v1/tournaments/{cup}/bracket").json()["stages"]
    return f"/tournaments/{cup}", [each for stage in stages for each in stage["pairings"] if each["number"]]


def results_on(page):
    """How many pairings show a score."""
    assert page.status_code == 200
    return len(re.findall(r'class="entrant lost"', page.text))


def test_hidden_results_reach_every_page_one_pairing_at_a_time(server):
    path, pairings = played(server, hide_results=True)
    host, guest = Visitor(server.url, server.admin_token), Visitor(server.url)
    for count in range(3):
        for _ in range(2):
            assert host.send_form(f"{path}/reveal", count=count).status_code == 303
        for visitor in host, guest:
            assert [results_on(visitor.get(path + part)) for part in ("", "/projector")] == [count, count]
            assert bool(re.search(r"v1 wins|Winner", words_of(visitor.get(path)))) == (count == 2)
        if count:
            assert f"{pairings[count - 1]['winner']['bot']} beats" in words_of(guest.get(f"{path}/projector"))
        links = [link for link in links_on(guest.get(path)).values() if link.startswith(path)]
        assert [link for link in links if not guest.get(link).ok] == []
        assert guest.get(f"/matches/{pairings[-1]['match']}").ok == (count == 2)


def test_results_that_are_not_hidden_are_still_held_back_on_the_hosts_screen(server):
    path, _ = played(server)
    host, guest = Visitor(server.url, server.admin_token), Visitor(server.url)
    assert [results_on(each.get(f"{path}/projector")) for each in (host, guest)] == [0, 2]
    assert results_on(guest.get(path)) == 2
    host.send_form(f"{path}/reveal", on="projector")
    assert results_on(host.get(f"{path}/projector")) == 2


@pytest.mark.usefixtures("chromium")
def test_the_host_plays_a_game_back_and_reveals_by_key_while_the_room_follows(server, open_page):
    path, [semi_final, _] = played(server, hide_results=True)
    room, host = (open_page(server, f"{path}/projector", token) for token in (None, server.admin_token))
    host.get_by_role("link", name="Watch a game of it").click()
    expect(host.get_by_role("heading", level=1)).to_contain_text(" against ")
    host.get_by_role("link", name="Back to Cup").click()
    host.wait_for_url("**/projector")
    host.keyboard.press("PageDown")
    for page in host, room:
        expect(page.locator(".news")).to_contain_text(f"{semi_final['winner']['bot']} beats")
        expect(page.locator(".entrant.lost")).to_have_count(1)


@pytest.mark.usefixtures("chromium")
def test_32_entrants_fit_a_projector(site, open_page):
    names = crowd(site, 32)
    cup = schedule(site.admin, names, format="knockout", third_place=True)
    page = open_page(site, f"/tournaments/{cup}/projector", site.admin_token)
    shown = page.locator(".entrant:not(.absent) .name")
    assert sorted(shown.all_inner_texts()) == sorted(names)
    for width, height in (1920, 1080), (1280, 720), (1024, 768):
        page.set_viewport_size({"width": width, "height": height})
        boxes = page.locator(".pairing").evaluate_all("all => all.map(each => each.getBoundingClientRect())")
        assert page.evaluate("document.documentElement.scrollHeight") == height
        assert shown.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")
        first_column = [box for box in boxes if box["x"] == boxes[0]["x"]]
        assert all(upper["bottom"] <= lower["top"] for upper, lower in pairwise(first_column))
        assert (len(first_column), max(box["right"] for box in boxes) <= width) == (8, True)
