"""The replay, in a real browser, against the game as the API gives it."""

import math
import re

import pytest
from playwright.sync_api import expect

from eights import View
from tests.support.pages import Visitor
from tests.support.work import RANDOM_BOT, admitted, finished, schedule

pytestmark = pytest.mark.usefixtures("chromium")

SUITS = {"C": "Clubs", "D": "Diamonds", "H": "Hearts", "S": "Spades"}


def games_of(server, entrants, **fields):
    tournament = schedule(server.admin, entrants, seed="replays", table_size=len(entrants), **fields)
    finished(server.admin, tournament)
    [match] = server.admin.get(f"/v1/tournaments/{tournament}/matches").json()["items"]
    games = server.admin.get(f"/v1/matches/{match['id']}/games").json()["items"]
    return [server.admin.get(f"/v1/games/{game['id']}/replay").json() for game in games]


@pytest.fixture(scope="module")
def game(server):
    return max(
        games_of(server, ["greedy", "random"], games_per_match=4), key=lambda game: len(game["rounds"])
    )


def hands_after(round, moves):
    hands = [list(hand) for hand in round["hands"]]
    for event in round["events"][:moves]:
        if event["type"] == "play":
            hands[event["seat"]].remove(event["card"])
        elif "card" in event:
            hands[event["seat"]].append(event["card"])
    return [sorted(hand) for hand in hands]


def hand_on_show(page, seat):
    return sorted(
        page.locator(f".place.seat-{seat} .card").evaluate_all("all => all.map(c => c.dataset.card)")
    )


def centre_of(part):
    box = part.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def seats_clockwise(page):
    """From seat 0, in the order in which they lie around the middle of the table."""
    x, y = centre_of(page.locator(".middle"))
    places = {seat: centre_of(page.locator(f".place.seat-{seat}")) for seat in range(8)}
    seats = sorted(places, key=lambda seat: math.atan2(places[seat][1] - y, places[seat][0] - x))
    return seats[seats.index(0) :] + seats[: seats.index(0)]


def expect_at(page, game, number, move):
    round = game["rounds"][number - 1]
    expect(page.locator("output")).to_have_text(f"{move} / {len(round['events'])}")
    expect(page.locator(".scores [aria-current] a")).to_have_text(f"Round {number}")
    assert [hand_on_show(page, seat) for seat in range(len(game["seats"]))] == hands_after(round, move)


def test_the_keyboard_steps_through_moves_and_rounds(server, open_page, game):
    page = open_page(server, f"/games/{game['id']}")
    end = len(game["rounds"][0]["events"])
    expect_at(page, game, 1, 0)
    for key, number, move in (
        *(("ArrowLeft", 1, 0), ("ArrowRight", 1, 1), ("ArrowRight", 1, 2), ("End", 1, end)),
        *(("ArrowRight", 2, 0), ("ArrowLeft", 1, end), ("Home", 1, 0), ("]", 2, 0), ("[", 1, 0)),
    ):
        page.keyboard.press(key)
        expect_at(page, game, number, move)


def test_the_controls_scrub_jump_and_play_to_the_end(server, open_page, game):
    page = open_page(server, f"/games/{game['id']}")
    expect_at(page, game, 1, 0)
    page.get_by_role("slider", name="Move").fill("7")
    expect_at(page, game, 1, 7)
    page.get_by_role("button", name="Back a move").click()
    expect_at(page, game, 1, 6)
    page.get_by_role("link", name="Round 2", exact=True).click()
    expect_at(page, game, 2, 0)

    last, end = len(game["rounds"]), len(game["rounds"][-1]["events"])
    page.get_by_label("Round", exact=True).select_option(str(last))
    expect_at(page, game, last, 0)
    page.get_by_role("slider", name="Move").fill(str(end - 3))
    page.get_by_label("Speed").select_option(index=3)
    page.get_by_role("button", name="Play").click()
    expect_at(page, game, last, end)
    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")


def test_the_address_links_to_the_move_and_the_seat_on_show(server, open_page, game):
    page = open_page(server, f"/games/{game['id']}?round=2&move=4")
    expect_at(page, game, 2, 4)
    page.keyboard.press("ArrowRight")
    page.get_by_label("Whose cards to show").select_option("1")
    expect(page).to_have_url(re.compile(r"\?round=2&move=5&seat=1$"))

    page.goto(f"{server.url}/games/{game['id']}?round=999&move=nonsense&seat=9")
    expect_at(page, game, len(game["rounds"]), 0)


def test_one_seats_view_shows_no_card_that_another_holds_or_draws(server, open_page, game):
    round = game["rounds"][0]
    move, event = next(each for each in enumerate(round["events"], 1) if each[1]["type"] == "draw")
    drawer, viewer = event["seat"], 1 - event["seat"]
    page = open_page(server, f"/games/{game['id']}?move={move}&seat={viewer}")
    expect(page.locator(".caption")).to_have_text(f"{game['seats'][drawer]['bot']} draws a card.")
    hands = hands_after(round, move)
    assert hand_on_show(page, viewer) == hands[viewer]
    assert hand_on_show(page, drawer) == ["back"] * len(hands[drawer])
    assert f"{game['seats'][drawer]['bot']} draws the" not in page.locator(".moves").inner_text()


def test_a_table_of_eight_shows_the_named_suit_the_direction_and_the_debt(server, open_page):
    player = server.player()
    bots = [admitted(player, "eight-seats", source=RANDOM_BOT) + f"@{version}" for version in range(1, 7)]
    game = games_of(server, [*bots, "greedy", "random"], ruleset="uno-style", games_per_match=8)[0]
    round = game["rounds"][0]
    page = open_page(server, f"/games/{game['id']}")

    def go_to_the_first(wanted):
        move, event = next(each for each in enumerate(round["events"], 1) if wanted(each[1]))
        page.locator(f'.moves a[data-move="{move}"]').click()
        expect_at(page, game, 1, move)
        return event, round["events"][move]

    wild, _ = go_to_the_first(lambda event: "suit" in event)
    expect(page.locator(".sign.suit")).to_have_text(f"{SUITS[wild['suit']]} named")
    go_to_the_first(lambda event: event["type"] == "reverse")
    expect(page.locator("[data-part=direction]")).to_have_text("Anticlockwise")
    _, taking = go_to_the_first(lambda event: event["type"] == "play" and event["card"][0] == "K")
    expect(page.locator(".sign.debt")).to_have_text("2 cards owed")
    expect(page.locator(".place.moving")).to_have_attribute("data-seat", str(taking["seat"]))

    for width, height in (1280, 600), (360, 740):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        expect(page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
        assert seats_clockwise(page) == list(range(8))
        expect(page.locator(".moves")).to_be_visible()
        assert page.locator(".felt").bounding_box()["height"] <= height
        assert page.locator(".plate b").evaluate_all("all => all.every(b => b.scrollWidth <= b.clientWidth)")


@pytest.mark.parametrize(
    ("ruleset", "reason"),
    [
        ("pesten", "as a penalty for"),
        ("pesten", "and may play again"),
        ("zimbabwe", "which blocks the debt of"),
        ("zimbabwe", "owed for"),
    ],
)
def test_the_caption_gives_the_reason_for_a_move(server, open_page, ruleset, reason):
    guest = Visitor(server.url)
    games = games_of(server, ["greedy", "random"], ruleset=ruleset, games_per_match=4)
    address = next(
        f"/games/{game['id']}?round={number}&move={move}"
        for game in games
        for number in range(1, len(game["rounds"]) + 1)
        for move, frame in enumerate(guest.get(f"/games/{game['id']}/rounds/{number}").json()["frames"])
        if reason in frame["caption"]
    )
    expect(open_page(server, address).locator(".caption")).to_contain_text(reason)


def test_a_laptop_shows_the_table_its_controls_and_the_moves_at_once(server, open_page, game):
    page = open_page(server, f"/games/{game['id']}")
    expect_at(page, game, 1, 0)
    for part in ".felt", ".controls", ".moves":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    felt, controls = (page.locator(part).bounding_box() for part in (".felt", ".controls"))
    assert felt["x"] + felt["width"] <= controls["x"]


def test_a_fault_is_marked_where_it_happened(world, open_page):
    game = world.admin.get(f"/v1/games/{world.game}/replay").json()
    [fault] = game["faults"]
    page = open_page(world.server, f"/games/{world.game}")
    page.get_by_role("link", name="Go to the fault").click()
    expect_at(page, game, fault["round"], fault["event"])
    expect(page.locator(".caption")).to_contain_text(f"Fault: {world.bot} forfeits (an exception)")
    expect(page.locator(".place.moving")).to_contain_text("stand-in")
    expect(page.locator(".scrubber circle")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).not_to_contain_text("Fault")


def test_the_keys_work_after_a_control_is_clicked_and_the_address_follows_fast_play(server, open_page, game):
    page = open_page(server, f"/games/{game['id']}")
    expect_at(page, game, 1, 0)
    page.get_by_label("Speed").select_option(index=3)
    page.get_by_label("Speed").dispatch_event("pointerdown")
    page.get_by_label("Speed").focus()
    page.keyboard.press("ArrowRight")
    expect_at(page, game, 1, 1)
    page.get_by_role("button", name="Back a move").click()
    page.keyboard.press("Space")
    page.wait_for_function("""() => {
        const playing = document.querySelector("[data-control=play]").ariaPressed === "true";
        const move = new URLSearchParams(location.search).get("move");
        return playing && move > 1 && move < document.querySelector("[data-control=scrub]").max;
    }""")


def test_a_seats_points_are_named_as_the_games_total_or_the_rounds(server, open_page, game):
    first, second = game["rounds"][:2]
    page = open_page(server, f"/games/{game['id']}?round=2")
    marks = page.locator(".place.seat-0 .marks")
    expect(marks).to_contain_text(f"game total {first['totals'][0]}")
    page.keyboard.press("End")
    expect(marks).to_contain_text(f"game total {second['totals'][0]}+{second['points'][0]} this round")


def test_a_replay_without_spoilers_tells_nothing_that_has_not_been_watched(server, open_page, game):
    page = open_page(server, f"/games/{game['id']}?spoilers=no")
    position, scores = page.locator("output"), page.locator(".scores tbody tr:visible")
    expect(position).to_have_text("Move 0")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("move=1&spoilers=no$"))
    expect(page.get_by_role("heading", level=1)).to_have_text(
        " against ".join(s["bot"] for s in game["seats"])
    )
    expect(page.get_by_role("slider", name="Move")).to_have_attribute("max", "1")
    expect(page.get_by_label("Round", exact=True).locator("option")).to_have_count(1)
    expect(page.locator(".moves li")).to_have_count(2)
    expect(scores).to_have_count(0)
    assert not re.search("Won|wins", page.title() + page.get_by_role("main").inner_text())

    page.keyboard.press("End")
    expect(scores).to_have_count(1)
    for number in range(2, len(game["rounds"]) + 1):
        page.keyboard.press("]")
        expect(page.get_by_label("Round", exact=True)).to_have_value(str(number))
    page.keyboard.press("End")
    expect(page.get_by_role("heading", level=1)).to_contain_text("wins")
    expect(scores).to_have_count(len(game["rounds"]))


def test_the_position_on_show_is_offered_as_python(server, open_page, game):
    page = open_page(server, f"/games/{game['id']}?round=2")
    expect_at(page, game, 2, 0)
    page.get_by_role("button", name="Copy this position").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    view = eval(page.locator("dialog pre").inner_text(), {"View": View})
    assert sorted(view.hand) == hands_after(game["rounds"][1], 0)[view.seat]
    assert (view.round, view.totals) == (2, game["rounds"][0]["totals"])
