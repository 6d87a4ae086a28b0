"""Every page, with all of it unfolded and the longest names on it, fits a phone and can be used by anyone."""

from functools import partial

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.http.web.tour import TOURS

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("chromium")]

PHONE = {"width": 360, "height": 740}
SERIOUS = """async (options) => (await axe.run({ ...options, resultTypes: ["violations"] })).violations
    .filter((found) => ["serious", "critical"].includes(found.impact))
    .map((found) => `${found.id}: ${found.nodes[0].html}`)"""


def troubles(page):
    # Text that is still fading in would be judged too faint.
    page.emulate_media(reduced_motion="reduce")
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate(SERIOUS, {})
    page.emulate_media(color_scheme="dark")
    found += page.evaluate(SERIOUS, {"runOnly": ["color-contrast", "link-in-text-block"]})
    page.emulate_media(color_scheme="light")
    width = page.evaluate("document.documentElement.scrollWidth")
    return found + [f"{width} px wide"] * (width > PHONE["width"])


@pytest.mark.parametrize("tour", TOURS)
def test_no_page_overflows_a_phone_or_has_a_serious_fault_of_accessibility(world, open_page, tour):
    stops = tour(world, partial(open_page, viewport=PHONE))
    assert [f"{name}: {each}" for name, page in stops for each in troubles(page)] == []
