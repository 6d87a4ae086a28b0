"""The main paths in Firefox. It needs `geckodriver`, so pytest runs it only when it is named."""

import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.work import finished, schedule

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

    def press(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def sign_in(self, token):
        self.open("/sign-in")
        self.find("#token").send_keys(token, Keys.ENTER)
        self.find(".hero")


@pytest.fixture(scope="module")
def firefox(server):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    driver = shutil.which("geckodriver")
    assert driver, "geckodriver is not on PATH"
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 800)
        yield Firefox(browser, server.url)


def test_a_newcomer_signs_up_for_a_ladder_submits_and_sees_their_row_arrive(server, firefox):
    ladder = schedule(server.admin, ["greedy"], ladder=True, open=True, games_per_match=4)
    firefox.open(f"/tournaments/{ladder}?code={server.admin.post('/v1/invites').json()['code']}")
    firefox.find("a", "Sign up with an invite code").click()
    firefox.find("#name").send_keys("Fox", Keys.ENTER)
    firefox.find("a", "Go back to where you were").click()
    firefox.find("a", "Submit a new bot to it").click()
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
    firefox.find("[name=format][value=knockout]").click()
    firefox.find("[name=hide_results]").click()
    firefox.find("#name").send_keys("Foxes")
    firefox.find("button", "Schedule").click()
    firefox.find("#summary")
    [winner, _] = finished(server.admin, firefox.driver.current_url.rpartition("/")[2])
    firefox.find("a", "Projector").click()
    firefox.find("a", "Watch a game of it").click()
    firefox.find("output", "Move 0")
    firefox.press(Keys.ARROW_RIGHT)
    firefox.find("output", "Move 1")
    firefox.until(
        lambda driver: driver.execute_script("return document.querySelector('.hand use').getBBox().width")
    )
    firefox.find("a", "Back to Foxes").click()
    firefox.find("button", "Reveal the next").click()
    firefox.find(".champion", winner["bot"])
