"""A tournament of 60 entrants stays readable."""

import pytest

from tests.support.pages import made_up_round_robin
from tests.support.tournaments import ready
from tests.support.work import schedule

pytestmark = pytest.mark.usefixtures("chromium")

NAMES = [f"entrant-number-{number}" for number in range(60)]
PROJECTOR = {"width": 1920, "height": 1080}


@pytest.fixture(scope="module")
def crowd(site):
    return made_up_round_robin(site.ctx, NAMES, 40, matches_per_entrant=4)


def test_the_projector_shows_everyone_in_order_without_scrolling(site, open_page, crowd):
    page = open_page(site, f"/tournaments/{crowd}/projector", viewport=PROJECTOR)
    rows = site.admin.get(f"/v1/tournaments/{crowd}/standings").json()["items"]
    names = page.locator("#board li .bot")
    assert names.all_inner_texts() == [row["bot"] for row in rows]
    assert page.evaluate("document.documentElement.scrollHeight") == PROJECTOR["height"]
    assert names.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")
    assert names.first.evaluate("name => parseFloat(getComputedStyle(name).fontSize)") >= 22
    scales = page.locator(".axis").all_text_contents()
    assert scales == scales[:1] * 3


def test_each_interval_is_drawn_to_the_scale_of_the_axis(site, open_page, crowd):
    page = open_page(site, f"/tournaments/{crowd}")
    ticks = [int(text.rstrip("%")) / 100 for text in page.locator(".axis text").all_text_contents()]
    drawn = page.locator(".range").evaluate_all(
        "all => all.flatMap(bar => ['x1', 'x2'].map(end => parseFloat(bar.getAttribute(end)) / 100))"
    )
    rows = site.admin.get(f"/v1/tournaments/{crowd}/standings").json()["items"]
    ends = [end for row in rows for end in row["win_rate_interval"]]
    assert [ticks[0] + share * (ticks[-1] - ticks[0]) for share in drawn] == pytest.approx(ends, abs=1e-4)


def test_the_crosstable_fits_the_screen_and_mutes_what_could_be_luck(site, open_page, crowd):
    page = open_page(site, f"/tournaments/{crowd}/crosstable", viewport=PROJECTOR)
    assert page.locator(".crosstable-box").evaluate("box => box.scrollWidth <= box.clientWidth")
    rows = site.admin.get(f"/v1/tournaments/{crowd}/crosstable").json()["items"]
    cells = [cell for row in rows for cell in row["opponents"]]
    shown = page.locator(".crosstable td:has(a)").evaluate_all(
        "all => all.map(cell => [cell.textContent, !cell.matches('.unsure')])"
    )
    assert shown == [[f"{100 * cell['win_rate']:.0f}", cell["significant"]] for cell in cells]
    assert {significant for _, significant in shown} == {True, False}


def test_long_names_that_are_alike_can_be_told_apart_on_the_projector_and_in_the_crosstable(site, open_page):
    names = [f"introduction-to-programming-group-{number}" for number in range(23)]
    names += [f"清华大学计算机系人工智能第{number}队" for number in "一二"]
    cup = made_up_round_robin(site.ctx, names, 2, matches_per_entrant=2)
    for path, heads in ("projector", "#board li .bot"), ("crosstable", ".crosstable thead th[title] span"):
        shown = open_page(site, f"/tournaments/{cup}/{path}", viewport=PROJECTOR).locator(heads)
        assert len(set(shown.all_inner_texts())) == len(names)
        assert shown.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")
        assert shown.evaluate_all("all => all.every(name => getComputedStyle(name).rotate === 'none')")


def test_two_versions_of_a_bot_can_be_told_apart_on_the_projector(site, open_page):
    for _ in range(2):
        bot = ready(site, site.admin, "introduction-to-programming-twins")
    cup = schedule(site.admin, [f"{bot}@1", f"{bot}@2"])
    names = open_page(site, f"/tournaments/{cup}/projector", viewport=PROJECTOR).locator("#board li .bot")
    assert sorted(name[-2:] for name in names.all_inner_texts()) == ["v1", "v2"]
    assert names.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")
