"""Nothing is lost on the way in: not the token, not what was typed, and not where one was going."""

import re
from html import unescape

import pytest

from eights_service.config.settings import Settings
from tests.support.apps import serving_app
from tests.support.clients import HttpClient
from tests.support.pages import Visitor, hidden_fields, links_on
from tests.support.work import schedule

SOURCE = 'def play(view):\r\n    return view.legal_moves[0]  # "<kept>"\r\n'


def token_on(page):
    return re.search(r'id="new-token"[^>]*>(\w+)<', page.text)[1]


def test_reloading_the_page_of_a_new_token_leads_to_a_way_to_get_another(site):
    visitor, code = Visitor(site.url), site.admin.post("/v1/invites").json()["code"]
    form = {"form_token": visitor.form_token(), "code": code, "name": "Reloader"}
    first = token_on(visitor.post("/sign-up", data=form))
    assert visitor.post("/sign-up", data=form).headers["Location"] == "/account"

    second = token_on(visitor.send_form("/account/token"))
    assert [HttpClient(site.url, token).get("/v1/me").status_code for token in (first, second)] == [401, 200]
    assert visitor.get("/account").status_code == 200
    assert Visitor(site.url).send_form("/account/token").status_code == 401


def test_a_guest_who_signs_up_from_a_tournament_is_led_back_to_it(site):
    path, visitor = f"/tournaments/{schedule(site.admin, [], open=True)}", Visitor(site.url)
    page = visitor.get(path)
    for label in "Sign in", "Sign up":
        page = visitor.get(links_on(page)[label])
    code = site.admin.post("/v1/invites").json()["code"]
    page = visitor.post("/sign-up", data=hidden_fields(page) | {"code": code, "name": "Follower"})
    assert links_on(page)["Go back to where you were"] == path


@pytest.mark.parametrize("ending", ["renewed", "cookie gone"])
@pytest.mark.parametrize(("path", "field"), [("/submit", "source"), ("/schedule", "rules")])
def test_what_was_typed_comes_back_after_signing_in_again(site, ending, path, field):
    player = site.player()
    visitor, token = Visitor(site.url, player.token), player.token
    form = hidden_fields(visitor.get(path)) | {"name": player.name, field: SOURCE}
    if ending == "renewed":
        token = player.post("/v1/me/token").json()["token"]
    else:
        visitor.cookies.clear()
    page = visitor.post(path, data=form)
    for attempt, status in ("mistyped", 401), (token, 200):
        page = visitor.post("/sign-in", data=hidden_fields(page) | {"token": attempt})
        assert page.status_code == status
    assert f"{SOURCE}</textarea>" in unescape(page.text)
    assert f'action="{path}"' in page.text
    assert site.admin.get(f"/v1/bots/{player.name}").status_code == 404


def test_what_was_typed_comes_back_if_another_tab_has_signed_in_meanwhile(site):
    visitor = Visitor(site.url, site.admin_token)
    form = hidden_fields(visitor.get("/submit")) | {"name": "tabs", "source": SOURCE}
    visitor.send_form("/sign-in", token=site.admin_token)
    assert f"{SOURCE}</textarea>" in unescape(visitor.post("/submit", data=form).text)


def test_a_disabled_user_can_sign_out_for_good(site):
    player = site.player()
    visitor, copy = Visitor(site.url, player.token), Visitor(site.url)
    copy.cookies.update(visitor.cookies)
    form = {"form_token": visitor.form_token()}
    site.admin.patch(f"/v1/users/{player.name}", json={"disabled": True})
    assert visitor.post("/sign-out", data=form).status_code == 303
    site.admin.patch(f"/v1/users/{player.name}", json={"disabled": False})
    assert copy.get("/submit").status_code == 401


def test_under_a_path_prefix_every_link_and_the_cookie_keep_to_it(site):
    settings = Settings(database_url=site.ctx.settings.database_url, redis_url=site.ctx.settings.redis_url)
    cup = f"/tournaments/{schedule(site.admin, ['greedy'], open=True)}"
    with serving_app(settings, public_url="http://eights.example/cup", admin_token=site.admin_token) as app:
        visitor = Visitor(app.url + "/cup")
        answer = visitor.send_form("/sign-in", token=site.admin_token)
        assert answer.headers["Location"] == "/cup/"
        assert "Path=/cup;" in answer.headers["Set-Cookie"]
        for path in "/", "/bots", "/submit", "/schedule", "/account", cup, f"{cup}/projector":
            page = visitor.get(path)
            addresses = re.findall(r'(?:href|src|action|data-refresh)="([^"#][^"]*)', page.text)
            assert (page.status_code, {address[:5] for address in addresses}) == (200, {"/cup/"}), path
