"""Sessions, the guard on forms, and errors as pages."""

import pytest

from eights_service.operations.accounts import sessions
from tests.support.clients import HttpClient
from tests.support.pages import Visitor, errors_on

BOT = {"way": "source", "source": "def play(view): ..."}


def test_a_session_dies_when_its_token_is_renewed_or_its_user_disabled(site):
    renewed, disabled = site.player(), site.player()
    visitors = [Visitor(site.url, player.token) for player in (renewed, disabled)]
    assert [visitor.get("/submit").status_code for visitor in visitors] == [200, 200]
    renewed.post("/v1/me/token")
    site.admin.patch(f"/v1/users/{disabled.name}", json={"disabled": True})
    assert [visitor.get("/submit").status_code for visitor in visitors] == [401, 401]
    assert visitors[0].send_form("/sign-in", token=site.player().token).status_code == 303


@pytest.mark.parametrize("path", ["/sign-out", "/sign-in"])
def test_signing_out_or_in_again_ends_that_session_and_its_copies_but_no_other(site, path):
    token = site.player().token
    visitor, copy, elsewhere = Visitor(site.url, token), Visitor(site.url), Visitor(site.url, token)
    copy.cookies.update(visitor.cookies)
    assert copy.get("/submit").status_code == 200
    visitor.send_form(path, token=token)
    assert [each.get("/submit").status_code for each in (copy, elsewhere)] == [401, 200]


def test_a_session_expires(site):
    visitor = Visitor(site.url, site.player().token)
    for days, status in (29, 200), (1, 401):
        site.sql("UPDATE sessions SET expires_at = expires_at - make_interval(hours => %s)", 24 * days)
        assert visitor.get("/submit").status_code == status


def test_a_user_keeps_only_their_newest_sessions(site, monkeypatch):
    monkeypatch.setattr(sessions, "MOST_PER_USER", 2)
    token = site.player().token
    visitors = [Visitor(site.url, site.admin_token), *(Visitor(site.url, token) for _ in range(3))]
    assert [visitor.get("/submit").status_code for visitor in visitors] == [200, 401, 200, 200]


def test_a_session_is_no_token_and_a_token_is_no_session(site):
    token = site.player().token
    secret = Visitor(site.url, token).cookies["eights_session"]
    assert HttpClient(site.url, secret).get("/v1/me").status_code == 401
    assert Visitor(site.url).send_form("/sign-in", token=secret).status_code == 401
    assert Visitor(site.url).get("/submit", cookies={"eights_session": token}).status_code == 401


def test_the_cookie_is_hidden_from_scripts_and_other_sites_and_means_nothing_to_the_api(site):
    visitor = Visitor(site.url)
    cookie = visitor.send_form("/sign-in", token=site.admin_token).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    assert visitor.get("/v1/me").status_code == 401

    visitor.headers["Origin"] = "https://eights.example"
    assert "Secure" in visitor.send_form("/sign-in", token=site.admin_token).headers["Set-Cookie"]


def test_a_wrong_token_is_refused_beside_its_field_and_not_sent_back(site):
    page = Visitor(site.url).send_form("/sign-in", token="eights_mistyped")
    assert page.status_code == 401
    assert "not known" in errors_on(page)["token"]
    assert "eights_mistyped" not in page.text


@pytest.mark.parametrize("forgery", ["no token", "another's token", "another site", "another port"])
def test_a_form_that_is_not_from_our_page_does_nothing(site, forgery):
    player = site.player()
    visitor = Visitor(site.url, player.token)
    fields, headers = {"name": player.name, "form_token": visitor.form_token(), **BOT}, {}
    if forgery == "no token":
        del fields["form_token"]
    elif forgery == "another's token":
        fields["form_token"] = Visitor(site.url, site.player().token).form_token()
    else:
        headers["Sec-Fetch-Site"] = "cross-site" if forgery == "another site" else "same-site"
    assert visitor.post("/submit", data=fields, headers=headers).status_code == 403
    assert player.get(f"/v1/bots/{player.name}").status_code == 404


def test_nobody_can_be_signed_in_by_a_form_from_elsewhere(site):
    fields = {"token": site.admin_token, "form_token": Visitor(site.url).form_token()}
    answer = Visitor(site.url).post("/sign-in", data=fields)
    assert answer.status_code == 403
    assert "eights_session" not in answer.cookies


@pytest.mark.parametrize(
    ("onward", "location"),
    [
        ("/bots?cursor=3", "/bots?cursor=3"),
        *(
            (other, "/")
            for other in ("//x.example", "/\\x.example", "https://x.example", "/\t/x.example", "")
        ),
    ],
)
def test_signing_in_leads_on_only_to_our_own_pages(site, onward, location):
    answer = Visitor(site.url).send_form("/sign-in", token=site.admin_token, next=onward)
    assert answer.headers["Location"] == location


def test_an_error_is_a_page_outside_the_api_and_a_problem_inside_it(site):
    visitor = Visitor(site.url, site.admin_token)
    page = visitor.get("/no/such/page")
    assert (page.status_code, page.headers["Content-Type"]) == (404, "text/html; charset=utf-8")
    assert "Sign out" in page.text
    assert visitor.get("/v1/no/such/route").headers["Content-Type"] == "application/problem+json"


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/bots/a%00b", 422),
        ("/submit?revise=%00", 422),
        ("/bots/%ED%A0%80", 404),
        (f"/bots?cursor={10**30}", 200),
        ("/tournaments?cursor=-1&show=%F0", 200),
        (f"/bots/greedy/versions?cursor={2**62}", 200),
        (f"/bots/greedy/versions/{10**30}/source", 404),
        (f"/matches/{10**30}", 404),
        ("/games/1-x/rounds/0", 404),
        ("/tournaments/none/downloads/standings.csv", 404),
        ("/static/none.css", 404),
        ("/sign-out", 405),
    ],
)
def test_a_mangled_address_gets_a_page_and_never_a_crash(site, path, status):
    page = Visitor(site.url, site.admin_token).get(path)
    assert page.status_code == status
    assert "<h1>" in page.text
