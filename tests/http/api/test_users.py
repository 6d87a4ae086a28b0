from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import quote

import pytest

from eights_service.model.errors import Unauthorized
from eights_service.operations.accounts.users import authenticate
from eights_service.operations.context import Context
from eights_service.operations.setup import prepare, renew_admin_token
from tests.support.apps import problem
from tests.support.clients import HttpClient


@pytest.mark.parametrize(
    "name", ["Zoë O'Neil-Ødegård", "Kumar A/L Raj", "李 小龙", "50% <b>; --", "roster 2"]
)
def test_a_user_has_a_real_name_and_is_found_at_its_location(app, name):
    made = app.admin.post("/v1/users", json={"name": name})
    assert (made.status_code, made.json()["role"]) == (201, "player")
    assert app.admin.get(made.headers["Location"]).json()["name"] == name
    renewed = app.admin.post(f"/v1/users/{quote(name, safe='')}/token").json()
    assert HttpClient(app.url, renewed["token"]).get("/v1/me").json()["name"] == name


@pytest.mark.parametrize("name", ["RENÉE  STRAUSS", "rene\u0301e strauß", " Renée\u00a0Strauß "])
def test_a_name_is_taken_whatever_its_case_spacing_or_encoding(app, name):
    app.admin.post("/v1/users", json={"name": "Renée Strauß"})
    problem(app.admin.post("/v1/users", json={"name": name}), 409)


@pytest.mark.parametrize(
    "name", ["", "  ", "..", "a\u202eb", "a\x1b[0m", "x" * 201, "Roster", "/a", "a/token", "a/../b"]
)
def test_a_name_that_could_not_be_seen_or_addressed_is_refused(app, name):
    assert "name" in problem(app.admin.post("/v1/users", json={"name": name}), 422)["errors"]


def test_a_token_is_shown_once_and_stored_only_as_a_hash(app):
    player = app.player()
    assert player.token not in app.admin.get("/v1/users").text + player.get("/v1/me").text
    stored = str(app.sql("SELECT users::text FROM users"))
    assert player.token not in stored
    assert player.token.encode().hex() not in stored


def test_renewing_a_token_ends_the_old_one(app):
    player = app.player()
    renewed = HttpClient(app.url, player.post("/v1/me/token").json()["token"])
    problem(player.get("/v1/me"), 401)
    assert renewed.get("/v1/me").json()["name"] == player.name


def test_a_disabled_user_is_refused_until_enabled(app):
    player = app.player()
    assert app.admin.patch(f"/v1/users/{player.name}", json={"disabled": True}).json()["disabled"] is True
    assert "disabled" in problem(player.get("/v1/me"), 401)["detail"]
    app.admin.patch(f"/v1/users/{player.name}", json={"disabled": False, "role": "admin"})
    assert player.get("/v1/users").status_code == 200


@pytest.mark.parametrize("change", [{"disabled": True}, {"role": "player"}])
def test_an_admin_cannot_lock_themselves_out(app, change):
    problem(app.admin.patch("/v1/users/admin", json=change), 409)


def test_the_admin_token_is_made_once_and_can_be_replaced_from_the_machine(settings):
    ctx = Context(settings)
    with ThreadPoolExecutor(3) as threads:
        [first] = filter(None, threads.map(prepare, [ctx] * 3))
    assert authenticate(ctx, first).is_admin
    with ctx.db.connection() as conn:
        conn.execute("UPDATE users SET disabled = true, role = 'player'")
    assert authenticate(ctx, renew_admin_token(ctx)).is_admin
    with pytest.raises(Unauthorized):
        authenticate(ctx, first)
    ctx.settings = replace(settings, admin_token="from-the-environment")
    assert prepare(ctx) is None
    assert authenticate(ctx, "from-the-environment").is_admin
    ctx.db.close()


def sign_up(app, code, name):
    return app.anonymous.post("/v1/signup", json={"code": code, "name": name})


def test_an_invite_code_signs_up_players_however_it_is_typed(start_app):
    app = start_app(public_read=False)
    made = app.admin.post("/v1/invites")
    code = made.json()["code"]
    for name, typed in ("one", code), ("two", code.lower().replace("-", " ")):
        me = HttpClient(app.url, sign_up(app, typed, name).json()["token"]).get("/v1/me").json()
        assert (me["name"], me["role"]) == (name, "player")
    problem(sign_up(app, code, "ONE"), 409)
    problem(app.anonymous.post("/v1/signup", json={"code": code, "name": "x", "role": "admin"}), 422)
    shown = app.admin.get(made.headers["Location"])
    assert shown.json()["uses"] == 2
    assert code not in shown.text + app.admin.get("/v1/invites").text


def test_an_invite_is_used_only_so_often_even_at_once(app):
    code = app.admin.post("/v1/invites", json={"max_uses": 2}).json()["code"]
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda number: sign_up(app, code, f"rush {number}"), range(6)))
    assert sorted(answer.status_code for answer in answers) == [201, 201, 403, 403, 403, 403]


def test_an_expired_or_withdrawn_invite_lets_nobody_in(app):
    invite = app.admin.post("/v1/invites", json={"expires_at": "2999-01-01T00:00:00Z"}).json()
    app.sql("UPDATE invites SET expires_at = now() WHERE id = %s", invite["id"])
    assert "expired" in problem(sign_up(app, invite["code"], "late"), 403)["detail"]
    assert app.admin.delete(f"/v1/invites/{invite['id']}").status_code == 204
    assert "not known" in problem(sign_up(app, invite["code"], "late"), 403)["detail"]
    problem(app.admin.post("/v1/invites", json={"expires_at": "2001-01-01T00:00:00Z"}), 422)
