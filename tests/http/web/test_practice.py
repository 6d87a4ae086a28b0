"""A person plays against bots."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from eights import View
from tests.support.dialling import Dialler, register, verdict
from tests.support.pages import Visitor, errors_on, links_on, words_of
from tests.support.tournaments import ok, ready
from tests.support.waiting import wait_until
from tests.support.work import admitted

PHONE = {"width": 360, "height": 740}


def dealt(visitor, opponents=("greedy",), **fields):
    answer = visitor.send_form("/play", opponents=[*opponents, ""], **fields)
    assert answer.status_code == 303, errors_on(answer)
    return answer.headers["Location"]


@pytest.mark.parametrize(("ruleset", "seats"), [("pesten", 2), ("aces-unload", 3), ("zimbabwe", 8)])
def test_the_table_is_the_persons_view_and_holds_no_other_card_until_the_round_ends(site, ruleset, seats):
    guest, luck = Visitor(site.url), random.Random(1)
    path = dealt(
        guest, ["random"] * (seats - 1), ruleset=ruleset, rules='{"target_score": null, "max_plays": 25}'
    )
    token, state = guest.form_token(), guest.get(f"{path}/state").json()
    while not state["outcome"]:
        view = site.anonymous.get(path.replace("/play", "/v1/practice")).json()["view"]
        now = state["round"]["frames"][-1]
        assert (now["hands"][0], now["debt"], now["mover"]) == (view["hand"], view["debt"], 0)
        assert (state["legal_moves"], list(map(len, now["hands"]))) == (
            view["legal_moves"],
            view["hand_sizes"],
        )
        assert eval(state["python"], {"View": View}).history == view["history"]
        known = {*view["hand"], view["starter"], *(event.get("card") for event in view["history"])}
        assert set(re.findall(r"\b(?:[2-9ATJQK][CDHS]|XX)\b", json.dumps(state["round"]))) <= known
        assert not re.search(r"random[ \d]* (draws|takes) (the|a joker)", json.dumps(state))
        assert guest.get(f"{path}/replay/rounds/1").status_code == 404
        move = {"form_token": token, "move": luck.choice(state["legal_moves"]), "step": state["step"]}
        state = guest.post(f"{path}/moves", data=move).json()
        assert guest.post(f"{path}/moves", data=move).status_code == 409
    assert "back" not in json.dumps(state["round"]["frames"][-1]["hands"])
    assert guest.get(f"{path}/replay/rounds/1").json() == state["round"]
    assert "View.of(" in guest.get(f"{path}/replay/rounds/1/positions/0").json()["python"]


def test_a_users_game_is_theirs_alone_and_is_listed_until_they_delete_it(site):
    owner, other = (Visitor(site.url, site.player().token) for _ in range(2))
    path = dealt(owner)
    for visitor in other, Visitor(site.url):
        reads = [visitor.get(path + part) for part in ("", "/state", "/replay", "/replay/rounds/1")]
        writes = [
            visitor.send_form(path + part, move="draw", bot="greedy")
            for part in ("/moves", "/hint", "/delete")
        ]
        assert {answer.status_code for answer in reads + writes} == {404}
    assert links_on(owner.get("/play"))["Against greedy"] == path
    owner.send_form(f"{path}/delete")
    assert "Against greedy" not in links_on(owner.get("/play"))


def test_anothers_bot_can_be_played_once_its_owner_allows_it(site):
    player = site.player()
    bot, owner, other = (
        ready(site, player),
        Visitor(site.url, player.token),
        Visitor(site.url, site.player().token),
    )
    assert list(errors_on(other.send_form("/play", opponents=bot))) == ["opponents"]
    assert other.send_form(f"/bots/{bot}/playable", playable="true").status_code == 403
    assert "Play it" not in links_on(other.get(f"/bots/{bot}"))
    owner.send_form(f"/bots/{bot}/playable", playable="true")
    assert f'value="{bot}" selected' in other.get(links_on(other.get(f"/bots/{bot}"))["Play it"]).text
    assert "Stop others playing it" in words_of(owner.get(f"/bots/{bot}"))


def at_rest(page):
    expect(page.locator("#practice")).to_have_attribute("aria-busy", "false")


@pytest.mark.usefixtures("chromium")
def test_a_whole_game_is_played_by_tapping_on_a_phone_and_survives_a_reload(server, open_page):
    player = server.player()
    bot = admitted(player, "sparring", source="def play(view):\n    return view.legal_moves[-1]\n")
    page = open_page(server, f"/bots/{bot}", player.token, viewport=PHONE)
    page.get_by_role("link", name="Play it").click()
    page.get_by_text("More opponents").click()
    page.get_by_label("Changes to the ruleset").fill('{"target_score": 1, "max_plays": 8}')
    page.get_by_role("button", name="Deal").click()
    at_rest(page)
    api = page.url.replace(server.url + "/play", "/v1/practice")

    page.get_by_role("button", name="What would my bot play?").click()
    expect(page.get_by_role("status").first).to_contain_text("sparring would")
    page.reload()
    page.get_by_label("Speed of the others").select_option("0")
    at_rest(page)
    while not (game := player.get(api).json())["over"]:
        playable = page.locator(".own button:enabled").evaluate_all(
            "all => all.map(card => card.dataset.card)"
        )
        assert set(playable) == {move[:2] for move in game["view"]["legal_moves"]} - {"dr", "pa"}
        page.locator(".felt button:enabled:visible").first.click(position={"x": 10, "y": 10})
        if page.get_by_role("button", name="Hearts", exact=True).is_visible():
            page.get_by_role("button", name="Hearts", exact=True).click()
        at_rest(page)
    expect(page.locator("[data-part=prompt]")).to_contain_text(
        "You" if 0 in game["winners"] else "sparring wins"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.get_by_role("link", name="See the replay").click()
    expect(page.locator(".scores .total")).to_have_text(list(map(str, game["totals"])))
    expect(page.locator(".hand .card")).to_have_count(10)


@pytest.mark.usefixtures("chromium")
def test_the_keyboard_names_a_suit_calls_the_last_card_and_goes_on_to_the_next_round(site, open_page):
    # Two cards each, all wild but the aces. Some deal soon gives the person a wild card to lead.
    wild = {
        "effects": {rank: {"wild": True} for rank in "23456789TJQK"},
        "points": dict.fromkeys("A23456789TJQK", 1),
    }
    rules = {**wild, "decks": 2, "hand_size": 2, "last_card_penalty": 2, "max_plays": 3}
    player = site.player()

    def a_deal_that_suits():
        game = player.post("/v1/practice", json={"opponents": ["random"], "rules": rules}).json()
        if "A" not in "".join(game["view"]["hand"]) and game["view"]["round"] == 1:
            return game
        return player.delete(f"/v1/practice/{game['id']}") and None

    game = wait_until(a_deal_that_suits)
    page = open_page(site, f"/play/{game['id']}", player.token)
    at_rest(page)
    for key in "l", "ArrowRight", "ArrowRight", "Enter", "d":
        page.keyboard.press(key)
    expect(page.locator(".moves")).to_contain_text(
        re.compile(f"{player.name} plays the .*, naming diamonds, and calls")
    )
    at_rest(page)
    while not page.get_by_role("button", name="Next round").is_visible():
        page.keyboard.press("Enter")
        at_rest(page)
    expect(page.locator(".place.seat-1 [data-card=back]")).to_have_count(0)
    page.keyboard.press("n")
    expect(page.locator(".moves")).not_to_contain_text(f"{player.name} plays")
    expect(page.locator(".place.seat-1 [data-card=back]").first).to_be_visible()


@pytest.mark.usefixtures("chromium")
def test_a_person_can_move_while_a_hint_waits_for_a_worker(site, open_page):
    player = site.player()
    rules = {"decks": 2, "hand_size": 3, "effects": {rank: {"wild": True} for rank in "23456789TJQK"}}

    def a_deal_with_a_choice():
        game = player.post("/v1/practice", json={"opponents": ["random"], "rules": rules}).json()
        return any(":" in move for move in game["view"]["legal_moves"]) and game["id"]

    game = wait_until(a_deal_with_a_choice)
    assert player.post(f"/v1/practice/{game}/hint?wait=0", json={"bot": ready(site, player)}).json()[
        "thinking"
    ]
    page = open_page(site, f"/play/{game}", player.token)
    expect(page.locator("[data-part=prompt]")).to_contain_text("The hint is on its way")
    page.locator(".own button:enabled:not([data-card^=A])").last.press("Enter")
    page.keyboard.press("h")
    expect(page.locator(".moves")).to_contain_text(f"{player.name} plays")


@pytest.mark.long
@pytest.mark.usefixtures("chromium")
def test_the_table_names_an_opponent_that_is_not_connected_and_goes_on_once_it_is(server, open_page):
    player = server.player()
    bot = register(player, "napping")["name"]
    with Dialler(player, bot):
        assert verdict(player, bot)["status"] == "ready"
        game = ok(player.post("/v1/practice", json={"opponents": [bot]}), 201)
    wait_until(lambda: not player.get(f"/v1/bots/{bot}").json()["connected"])
    # The bot is asked only once it has a choice.
    while not game["thinking"]:
        move = {"move": game["view"]["legal_moves"][0]}
        game = ok(player.post(f"/v1/practice/{game['id']}/moves?wait=0", json=move))
    page = open_page(server, f"/play/{game['id']}", player.token)
    page.get_by_label("Speed of the others").select_option("0")
    expect(page.locator("[data-part=prompt]")).to_have_text(f"Waiting for {bot} to connect…")
    with Dialler(player, bot) as dialler:
        at_rest(page)
    assert dialler.requests


@pytest.mark.usefixtures("chromium")
def test_a_table_of_eight_fits_a_laptop_with_the_persons_hand_and_buttons(site, open_page):
    page = open_page(site, dealt(Visitor(site.url), ["random"] * 7))
    page.get_by_label("Speed of the others").select_option("0")
    at_rest(page)
    expect(page.locator(".felt")).to_be_in_viewport(ratio=1)
    assert page.locator(".plate b").evaluate_all("all => all.every(b => b.scrollWidth <= b.clientWidth)")
