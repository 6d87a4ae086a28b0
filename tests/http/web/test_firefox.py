"""The main paths in Firefox."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.clients import HttpClient
from tests.support.starters import REQUIRED
from tests.support.work import finished, schedule

pytestmark = pytest.mark.long

PATIENCE_SECONDS = 120


class Firefox:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        self.until = WebDriverWait(driver, PATIENCE_SECONDS, 0.1, [StaleElementReferenceException]).until

    def open(self, path):
        self.driver.get(self.url + path)

    def shown(self, selector):
        return [each for each in self.driver.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]

    def find(self, selector, text=""):
        """Waits for the first that is on show and has this text."""
        return self.until(lambda _: next((each for each in self.shown(selector) if text in each.text), None))

    def click(self, selector, text=""):
        """Looks again if the page replaces it meanwhile."""
        self.until(lambda _: self.find(selector, text).click() or True)

    def follow(self, selector, text):
        """Clicks, and waits until the next page has run its scripts."""
        self.driver.execute_script("document.left = true")
        self.click(selector, text)
        self.until(
            lambda driver: driver.execute_script(
                "return !document.left && document.readyState === 'complete'"
            )
        )

    def texts(self, selector):
        return self.until(lambda _: [each.text for each in self.shown(selector)])

    def press(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def sign_in(self, token):
        self.open("/sign-in")
        self.find("#token").send_keys(token, Keys.ENTER)
        self.find(".hero")


@pytest.fixture
def firefox(server):
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        give_up = pytest.fail if os.environ.get(REQUIRED) else pytest.skip
        give_up("these tests need firefox-esr and geckodriver on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    # With no proxy and no names to look up, it can't call home.
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 800)
        yield Firefox(browser, server.url)


def test_a_newcomer_signs_up_for_a_ladder_submits_and_sees_their_row_arrive(server, firefox):
    ladder = schedule(server.admin, ["greedy"], ladder=True, open=True, games_per_match=4)
    firefox.open(f"/tournaments/{ladder}?code={server.admin.post('/v1/invites').json()['code']}")
    firefox.follow("a", "Sign up with an invite code")
    firefox.find("#name").send_keys("Fox")
    firefox.follow("button", "Sign up")
    assert HttpClient(server.url, firefox.find("#new-token").text).get("/v1/me").json()["name"] == "Fox"
    firefox.follow("a", "Go back to where you were")
    firefox.follow("a", "Submit a new bot to it")
    firefox.find("#name").send_keys("vixen", Keys.ENTER)
    firefox.find("#admission", "Version 1 was admitted")
    firefox.open(f"/tournaments/{ladder}/projector")
    firefox.find("[data-row=vixen]", "%")
    server.admin.post(f"/v1/tournaments/{ladder}/entrants", json={"bot": "random"})
    firefox.find("[data-row=random]", "%")


def test_a_host_schedules_a_knockout_replays_a_game_and_reveals_the_winner(server, firefox):
    firefox.sign_in(server.admin_token)
    firefox.open("/schedule?entrant=greedy&entrant=random&games_per_match=4")
    assert not firefox.shown("[name=hide_results]")
    firefox.click("[name=format][value=knockout]")
    firefox.click("[name=hide_results]")
    firefox.find("#name").send_keys("Foxes")
    firefox.follow("button", "Schedule")
    firefox.find("#summary")
    [winner, _] = finished(server.admin, firefox.driver.current_url.rpartition("/")[2])
    firefox.follow("a", "Projector")
    firefox.follow("a", "Watch a game of it")
    firefox.find("output", "Move 0")
    firefox.press(Keys.ARROW_RIGHT)
    firefox.find("output", "Move 1")
    firefox.until(
        lambda driver: driver.execute_script("return document.querySelector('.hand use').getBBox().width")
    )
    firefox.follow("a", "Back to Foxes")
    firefox.follow("button", "Reveal the next")
    firefox.find(".champion", winner["bot"])


def test_a_guest_plays_a_whole_game_by_mouse_and_by_key_and_steps_through_its_replay(server, firefox):
    firefox.open("/play")
    firefox.click("summary", "More opponents")
    firefox.find("#rules").send_keys('{"target_score": 40, "max_plays": 10}')
    firefox.follow("button", "Deal")
    api = firefox.driver.current_url.replace(server.url + "/play", "/v1/practice")
    firefox.driver.refresh()
    Select(firefox.find("[data-control=speed]")).select_by_visible_text("At once")
    for by_key in [False, True] * 200:
        firefox.find("#practice[aria-busy=false]")
        if firefox.shown("[data-part=end]"):
            break
        if by_key:
            firefox.press(Keys.ARROW_RIGHT + Keys.ENTER)
        else:
            # Each card is partly covered by the next.
            first = firefox.find(".felt button:enabled")
            edge = 8 - first.rect["width"] / 2
            ActionChains(firefox.driver).move_to_element_with_offset(first, edge, 0).click().perform()
    game = server.anonymous.get(api).json()
    assert game["over"]

    firefox.follow("a", "See the replay")
    assert firefox.texts(".scores .total")[-2:] == list(map(str, game["totals"]))
    firefox.find("output", "0 / ")
    assert len(firefox.shown(".hand .card")) == 10
    firefox.press(Keys.ARROW_RIGHT)
    firefox.find("output", "1 / ")
    firefox.until(lambda driver: "move=1" in driver.current_url)
    firefox.press(Keys.END)
    firefox.find(".marks", "this round")


def test_pasted_code_outlives_the_sign_in(server, firefox):
    player = server.player()
    firefox.sign_in(player.token)
    firefox.open("/submit")
    firefox.find("#name").send_keys("outliver")
    firefox.find("#source").send_keys("# kept")
    typed = firefox.find("#source").get_property("value")
    token = player.post("/v1/me/token").json()["token"]
    firefox.follow("button", "Submit")
    firefox.find("#token").send_keys(token)
    firefox.follow("button", "Sign in")
    assert firefox.find("#source").get_property("value") == typed
