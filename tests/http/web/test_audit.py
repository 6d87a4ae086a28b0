"""Every page, with all of it unfolded and the longest names on it, fits a phone and can be used by anyone.

It is slow, so pytest runs it only when it is named.
"""

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from eights_service.model.names import MAX_BOT_NAME
from tests.http.web.test_access import TABLE
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, admitted, finished, schedule

pytestmark = pytest.mark.usefixtures("chromium")

PHONE = {"width": 360, "height": 740}
SERIOUS = """async (options) => (await axe.run({ ...options, resultTypes: ["violations"] })).violations
    .filter((found) => ["serious", "critical"].includes(found.impact))
    .map((found) => `${found.id}: ${found.nodes[0].html}`)"""


def troubles(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate(SERIOUS, {})
    page.emulate_media(color_scheme="dark")
    found += page.evaluate(SERIOUS, {"runOnly": ["color-contrast", "link-in-text-block"]})
    page.emulate_media(color_scheme="light")
    width = page.evaluate("document.documentElement.scrollWidth")
    return found + [f"{width} px wide"] * (width > PHONE["width"])


def test_no_page_overflows_a_phone_or_has_a_serious_fault_of_accessibility(world, open_page):
    longest = admitted(world.owner, "W" * MAX_BOT_NAME, source=RANDOM_BOT)
    cup = schedule(world.admin, [longest], open=True, name="W" * 200)
    paths = [row.split()[1] for row in TABLE if row.startswith("GET") and TABLE[row][2] == 200]
    skipped = "/static/", "/downloads/", "/source", "/rounds/", "{private", "{scheduled}/", "revise="
    paths = [path.format_map(world) for path in paths if not any(part in path for part in skipped)]
    game = world.owner.post("/v1/practice", json={"opponents": ["random"] * 7}).json()["id"]
    ladder = schedule(world.admin, [longest, "greedy"], open=True, ladder=True, games_per_match=2)
    knockout = schedule(world.owner, [longest, "greedy", "random"], format="knockout", games_per_match=2)
    wait_until(lambda: world.admin.get(f"/v1/tournaments/{ladder}?wait=10").json()["caught_up"])
    finished(world.admin, knockout)
    paths += [f"/tournaments/{each}{part}" for each in (ladder, knockout) for part in ("", "/projector")]
    paths += [f"/tournaments/{ladder}/history/greedy", f"/play/{game}", f"/play/{game}/replay"]
    page, found = open_page(world.server, "/", world.owner.token, viewport=PHONE), {}
    for path in *paths, f"/tournaments/{cup}", f"/bots/{longest}", "/no/such/page":
        page.goto(world.server.url + path)
        found[path] = troubles(page)
    page = open_page(world.server, "/", world.admin.token, viewport=PHONE)
    for row in (row for row in TABLE if row.startswith("GET") and TABLE[row][2:] == (403, 200)):
        if not any(part in row for part in skipped):
            page.goto(world.server.url + row.split()[1].format_map(world))
            found[row] = troubles(page)
    assert [f"{path}: {each}" for path, some in found.items() for each in some] == []
