"""Nothing is lost on the way in: not the token, not what was typed, and not where one was going."""

import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from urllib.parse import quote

import pytest

from eights_service.config.settings import Settings
from tests.support.apps import serving_app
from tests.support.browsing import Tab
from tests.support.clients import HttpClient
from tests.support.courses import Course
from tests.support.pages import Visitor, form_values, hidden_fields, links_on
from tests.support.work import schedule

SOURCE = 'def play(view):\r\n    return view.legal_moves[0]  # "<kept>"\r\n'


@pytest.fixture(scope="module")
def course(site):
    made = Course(site, "")
    return {"group": made.id, "lab": made.lab().id, "student": quote(made.students[0].name)}


def token_on(page):
    return re.search(r'id="new-token"[^>]*>(\w+)<', page.text)[1]


def signed_in_again(visitor, page, token, status=200):
    """Sends the sign-in form that is on the page, and follows the answer as a browser does."""
    form = {"token": token, **hidden_fields(page)}
    answer = visitor.post("/sign-in", data=form)
    if answer.status_code == 307:
        answer = visitor.post(answer.headers["Location"], data=form)
    assert answer.status_code == status
    return answer


@pytest.mark.parametrize("for_a_group", [False, True])
def test_a_sign_up_that_is_sent_twice_at_once_makes_one_account_and_shows_its_token_both_times(
    site, for_a_group
):
    terms = {"group": Course(site).id} if for_a_group else {}
    invite, visitor = site.admin.post("/v1/invites", json={"max_uses": 1, **terms}).json(), Visitor(site.url)
    form = hidden_fields(visitor.get("/sign-up")) | {"code": invite["code"], "name": f"Twice {invite['id']}"}
    cookies = dict(visitor.cookies)

    def send(_=None):
        return Visitor(site.url).post("/sign-up", data=form, cookies=cookies)

    with ThreadPoolExecutor() as pool:
        [token] = {token_on(page) for page in pool.map(send, range(4))}
    assert HttpClient(site.url, token).get("/v1/me").json()["name"] == form["name"]

    site.sql("UPDATE users SET created_at = now() - interval '2 minutes' WHERE name = %s", form["name"])
    late = send()
    assert (late.status_code, token in late.text) == (409, False)
    assert "made an account already" in late.text


def test_two_people_who_type_the_same_into_the_sign_up_form_get_an_account_each(site):
    code = site.admin.post("/v1/invites", json={"group": Course(site).id}).json()["code"]
    tabs = [Tab(site, path="/sign-up").press("Sign up", 201, code=code, name="Namesake") for _ in range(2)]
    assert len({token_on(tab.page) for tab in tabs}) == 2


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
    page = signed_in_again(visitor, signed_in_again(visitor, page, "mistyped", 401), token)
    assert f"{SOURCE}</textarea>" in unescape(page.text)
    assert f'action="{path}"' in page.text
    assert site.admin.get(f"/v1/bots/{player.name}").status_code == 404


@pytest.mark.parametrize(
    ("path", "field"),
    [
        *(
            (f"/groups/{{group}}/{page}", "name")
            for page in ("settings", "members/new", "teams", "assignment")
        ),
        ("/groups/{group}/member?name={student}", "email"),
        ("/groups/{group}/invites", "note"),
        ("/tournaments/{lab}/change", "name"),
        ("/tournaments/{lab}/marks", "rate"),
        ("/tournaments/{lab}/webhooks", "url"),
        ("/groups", "name"),
        ("/users", "name"),
        ("/play", "rules"),
    ],
)
def test_the_other_forms_come_back_too_and_nothing_is_saved(site, course, path, field):
    path, visitor = path.format_map(course), Visitor(site.url, site.admin_token)
    form = form_values(visitor.get(path)) | {field: "Typed"}
    visitor.cookies.clear()
    page = signed_in_again(visitor, visitor.post(path, data=form), site.admin_token)
    assert "Your sign-in had ended" in page.text
    assert re.search(f'name="{field}"[^<]*Typed', page.text)
    assert "Typed" not in visitor.get(path).text


def test_a_draft_is_not_shown_to_someone_who_may_not_open_its_page(site):
    visitor = Visitor(site.url)
    signed_in_again(visitor, visitor.post("/users", data={"name": "Typed"}), site.player().token, 403)


@pytest.mark.parametrize("address", ["//bots", "/sign-in", "/v1/me", "/nowhere", "submit"])
def test_the_sign_in_form_is_sent_on_only_to_a_page_of_ours(site, address):
    answer = Visitor(site.url).send_form("/sign-in", token=site.admin_token, draft=address)
    assert (answer.status_code, answer.headers["Location"]) == (303, "/")


def test_a_button_that_is_pressed_after_the_sign_in_has_ended_leads_back_to_its_page(site):
    player, path = site.player(), f"/tournaments/{schedule(site.admin, [], open=True)}"
    visitor = Visitor(site.url, player.token)
    token = player.post("/v1/me/token").json()["token"]
    page = visitor.post(f"{path}/join", data={"bot": "greedy"})
    assert "nothing was done" in page.text
    assert signed_in_again(visitor, page, token, 303).headers["Location"] == path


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
