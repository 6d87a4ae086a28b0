"""Who may see each page and send each form, and that nothing private shows to anyone else on the way."""

import re
from functools import cache

import pytest

from eights_service.config.settings import Settings
from eights_service.http.app import create_app
from tests.http.web.groups.test_doors import TABLE as FOR_GROUPS
from tests.support.apps import serving_app
from tests.support.pages import Visitor

# What a guest, another player, the owner and an admin are answered.
ANYONE = (200, 200, 200, 200)
PLAYERS = (401, 200, 200, 200)
OWNER = (401, 403, 200, 200)
OWNER_ACTS = (401, 403, 303, 303)
ADMIN = (401, 403, 403, 200)
PRIVATE_OWN_PART = (404, 404, 200, 200)
PRIVATE_WHOLE = (404, 404, 403, 200)
PRIVATE_GAMES = (404, 404, 404, 200)

DOORS = {
    "GET /static/base.css": ANYONE,
    "GET /static/deck.svg": ANYONE,
    "GET /static/formats.css": ANYONE,
    "GET /sign-in": ANYONE,
    "GET /sign-up": ANYONE,
    "POST /sign-in token={other.token}": (303,) * 4,
    "POST /sign-up code={invite[code]} name={new_name}": (201,) * 4,
    "POST /sign-out": (303,) * 4,
    "GET /sign-in/link": ANYONE,
}
TABLE = {
    **DOORS,
    "GET /": ANYONE,
    "GET /tournaments?show=finished": ANYONE,
    "GET /rulesets": ANYONE,
    "GET /play": ANYONE,
    "POST /play opponents=greedy": (303,) * 4,
    "POST /bots/{bot}/playable": OWNER_ACTS,
    "GET /account": PLAYERS,
    "GET /bots": ANYONE,
    "GET /bots/{bot}": ANYONE,
    "GET /bots/{rejected}": ANYONE,
    "GET /bots/{endpoint}": ANYONE,
    "GET /bots/{rejected}/versions": ANYONE,
    "GET /bots/{bot}/versions/1/source": OWNER,
    "GET /bots/{bot}/faults": OWNER,
    "GET /bots/{bot}/logs": OWNER,
    "POST /bots/{endpoint}/recheck": OWNER_ACTS,
    "GET /submit": PLAYERS,
    "GET /submit?revise={bot}": OWNER,
    "GET /submit?revise={endpoint}": OWNER,
    "POST /submit name={new_name} source=pass": (401, 303, 303, 303),
    "GET /schedule": PLAYERS,
    "POST /schedule name=Cup versions={bot},random games_per_match=2": (401, 422, 303, 303),
    "POST /schedule name=Cup open=true": (401, 403, 403, 303),
    "GET /tournaments/{scheduled}": ANYONE,
    "GET /tournaments/{scheduled}/rules": ANYONE,
    "GET /tournaments/{scheduled}/projector": ANYONE,
    "GET /tournaments/{scheduled}/crosstable": ANYONE,
    "POST /tournaments/{new_open}/join bot={bot}": (401, 422, 303, 303),
    "POST /tournaments/{new_joined}/leave bot={bot}": OWNER_ACTS,
    "POST /tournaments/{new_scheduled}/start": OWNER_ACTS,
    "POST /tournaments/{new_scheduled}/cancel": OWNER_ACTS,
    "POST /tournaments/{new_scheduled}/delete": OWNER_ACTS,
    # Past the check of who asks, these refuse a tournament of another format.
    "POST /tournaments/{finished}/end": (401, 403, 409, 409),
    "POST /tournaments/{finished}/reveal": (401, 403, 409, 409),
    "GET /tournaments/{private}/history/{bot}": (404, 404, 409, 409),
    "GET /tournaments/{finished}/webhooks": OWNER,
    "POST /tournaments/{finished}/webhooks url=nowhere": (401, 403, 422, 422),
    "POST /tournaments/{finished}/webhooks/1/remove": (401, 403, 404, 404),
    "GET /tournaments/{finished}": ANYONE,
    "GET /tournaments/{finished}/projector": ANYONE,
    "GET /tournaments/{finished}/crosstable": ANYONE,
    "GET /tournaments/{finished}/matches": ANYONE,
    "GET /tournaments/{finished}/downloads/games.jsonl": ANYONE,
    "GET /tournaments/{finished}/downloads/gradebook.csv": ADMIN,
    "GET /tournaments/{finished}/downloads/sources.zip": ADMIN,
    "GET /matches/{match}": ANYONE,
    "GET /games/{game}": ANYONE,
    "GET /games/{game}/rounds/1": ANYONE,
    "GET /games/{game}/rounds/1/positions/0": ANYONE,
    "GET /workers": ADMIN,
    "GET /tournaments/{private}": PRIVATE_OWN_PART,
    "GET /tournaments/{private}/rules": PRIVATE_OWN_PART,
    "GET /tournaments/{private}/projector": PRIVATE_OWN_PART,
    "GET /tournaments/{private}/downloads/standings.csv": PRIVATE_OWN_PART,
    "GET /tournaments/{private}/downloads/rounds.csv": PRIVATE_WHOLE,
    "GET /tournaments/{private}/crosstable": PRIVATE_WHOLE,
    "GET /tournaments/{private}/matches": PRIVATE_WHOLE,
    "GET /matches/{private_match}": PRIVATE_GAMES,
    "GET /games/{private_game}": PRIVATE_GAMES,
    "GET /games/{private_game}/rounds/1": PRIVATE_GAMES,
    "GET /games/{private_game}/rounds/1/positions/0": PRIVATE_GAMES,
}


_signed_in_once = cache(Visitor)


def send(url, token, request):
    method, path, *fields = request.split()
    # These forms change who the visitor is.
    visitor = (Visitor if path.startswith("/sign-") else _signed_in_once)(url, token)
    if method == "GET":
        return visitor.get(path)
    return visitor.send_form(path, **dict(field.split("=") for field in fields))


def test_every_page_has_a_row():
    app = create_app(Settings())
    routes = app.url_map.bind("localhost")
    covered = {routes.match(row.split()[1].partition("?")[0], row.split()[0])[0] for row in TABLE}
    # It would end the sessions that the other rows use, so test_accounts.py has it.
    covered.add("web.accounts.renew_token")
    # These are the same for every visitor, and need a link or a mail server: see groups/test_links.py.
    covered |= {"web.sign_in_links.use", "web.sign_in_links.request_link"}
    covered |= {routes.match(row.split()[1].partition("?")[0], row.split()[0])[0] for row in FOR_GROUPS}
    # A game is its player's alone: see test_practice.py.
    covered |= {rule.endpoint for rule in app.url_map.iter_rules() if rule.rule.startswith("/play/")}
    assert {endpoint for endpoint in app.view_functions if endpoint.startswith("web.")} == covered


@pytest.mark.parametrize("row", TABLE)
def test_each_visitor_gets_what_the_table_says_and_no_secret_of_another(world, row):
    tokens = None, world.other.token, world.owner.token, world.admin.token
    answers = []
    for token in tokens:
        # What a refused request left untouched will do for the next visitor.
        if not answers or answers[-1].ok:
            request = row.format_map(world)
        answers.append(send(world.server.url, token, request))
    assert tuple(answer.status_code for answer in answers) == TABLE[row]

    for place, answer in enumerate(answers):
        hidden = [*tokens[1:]]
        if place < 3:
            hidden += [world.seed]
        if place < 2:
            hidden += [world.mark, world.url_path, world.secret.removeprefix("whsec_")]
        if place < 2 and "{private}" not in row:
            hidden += [world.private]
        assert [secret for secret in hidden if secret in answer.text] == []
        if answer.headers["Content-Type"].startswith("text/html"):
            assert answer.headers["Content-Security-Policy"].startswith("default-src 'self';")
            assert answer.headers["Cache-Control"] == "no-store"


def test_the_owner_does_see_what_the_others_must_not(world):
    owner = Visitor(world.server.url, world.owner.token)
    for path in f"{world.bot}/logs", f"{world.bot}/faults", f"{world.bot}/versions", world.rejected:
        assert world.mark in owner.get(f"/bots/{path}").text
    assert world.secret in owner.get(f"/bots/{world.endpoint}").text
    assert owner.get(f"/bots/{world.bot}/versions/1/source").text == world.source


def test_a_count_of_faults_leads_to_them_for_those_who_may_see_them(world):
    for token, linked in (None, False), (world.other.token, False), (world.owner.token, True):
        page = Visitor(world.server.url, token).get(f"/tournaments/{world.finished}").text
        assert "badge fault" in page
        assert (f"/bots/{world.bot}@1/faults?tournament={world.finished}" in page) == linked


def test_a_count_of_faults_leads_to_those_of_its_tournament_alone(world):
    owner, cup = Visitor(world.server.url, world.owner.token), world.new_finished()
    counted = world.owner.get(f"/v1/tournaments/{cup}/standings").json()["items"]
    [count] = [row["fault_count"] for row in counted if row["bot"] == world.bot]
    for path in f"/tournaments/{cup}", f"/bots/{world.bot}":
        [link] = set(re.findall(f'badge fault" href="([^"]*{cup})"', owner.get(path).text))
        assert owner.get(link).text.count("<dt>Hand</dt>") == count
    assert owner.get(f"/bots/{world.bot}/faults").text.count("<dt>Hand</dt>") > count


def test_a_private_tournament_shows_a_player_their_own_row_alone(world):
    owner = Visitor(world.server.url, world.owner.token)
    for path in "", "/projector", "/downloads/standings.csv":
        text = owner.get(f"/tournaments/{world.private}{path}").text
        assert world.bot in text
        assert "greedy" not in text
    assert world.private not in owner.get("/bots/greedy").text


def test_no_page_offers_a_link_that_its_visitor_is_refused(world):
    pages = f"/tournaments/{world.private}", f"/bots/{world.bot}/faults", f"/games/{world.game}"
    owner = Visitor(world.server.url, world.owner.token)
    links = {link for page in pages for link in re.findall(r'href="(/[^"#]*)', owner.get(page).text)}
    assert len(links) > 20
    assert [link for link in links if not owner.get(link.replace("&amp;", "&")).ok] == []


def test_without_public_read_a_guest_gets_only_the_way_in(world):
    server = world.server
    settings = Settings(database_url=server.database_url, redis_url=server.redis_url)
    with serving_app(settings, public_read=False, admin_token=server.admin_token) as closed:
        for row, statuses in TABLE.items():
            if statuses[0] == 401:
                continue
            answer = send(closed.url, None, row.format_map(world))
            assert answer.status_code == (statuses[0] if row in DOORS else 401), row
            assert row in DOORS or 'name="token"' in answer.text
        assert send(closed.url, world.other.token, f"GET /games/{world.game}").ok
