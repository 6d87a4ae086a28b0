import email
import email.policy
import re
import shutil
import socket
import ssl
import subprocess
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from eights_service.operations.accounts import links
from tests.support.apps import problem
from tests.support.clients import HttpClient
from tests.support.courses import Course, with_own_token
from tests.support.pages import Visitor
from tests.support.tournaments import ok
from tests.support.waiting import wait_until

PUBLIC_URL = "http://eights.example.edu"


class Mailbox:
    def __init__(self):
        self.links = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("bounce"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        text = email.message_from_bytes(envelope.content, policy=email.policy.default).get_content()
        self.links.append((*envelope.rcpt_tos, re.search(r"http\S+code=\w+", text)[0]))
        return "250 OK"


def tls_options(folder, way):
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl command to make a certificate")
    certify = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=mail.example.edu"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "cert", folder / "key")
    return {"ssl_context": tls} if way == "smtps" else {"tls_context": tls, "require_starttls": True}


@pytest.fixture
def mailing(start_app, request, tmp_path):
    """An API whose mail goes to a real SMTP server, which asks for a password."""
    way = getattr(request, "param", "smtp")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    box = Mailbox()
    smtp = Controller(
        box,
        "127.0.0.1",
        port,
        auth_require_tls=False,
        ready_timeout=60,
        **({} if way == "smtp" else tls_options(tmp_path, way)),
        authenticator=lambda *given: AuthResult(
            success=tuple(given[-1]) == (b"eights", b"p@ss"), handled=False
        ),
    )
    smtp.start()

    def start(password="p%40ss"):
        scheme = "smtps" if way == "smtps" else "smtp"
        return start_app(smtp_url=f"{scheme}://eights:{password}@127.0.0.1:{port}", public_url=PUBLIC_URL)

    yield SimpleNamespace(start=start, links=box.links)
    smtp.stop()


def use(app, link):
    return app.anonymous.post("/v1/links/use", json={"code": link.partition("code=")[2]})


def issue(course, **body):
    return ok(course.staff.post(f"{course.path}/links", json=body))["items"]


def test_a_link_survives_a_scanners_visit_and_works_once(app):
    course = Course(app, "")
    [student], [issued] = course.students, issue(course)
    browser = Visitor(app.url)
    for visit in (app.anonymous.head, app.anonymous.get, browser.get):
        assert visit(issued["link"]).status_code == 200
    assert not course.members()[student.name]["signed_in"]

    page = browser.send_form("/sign-in/link", code=issued["link"].partition("code=")[2])
    token = re.search(r"eights_\w{40}", page.text)[0]
    assert ok(HttpClient(app.url, token).get("/v1/me"))["name"] == student.name
    assert browser.get(course.lab().path.removeprefix("/v1")).status_code == 200
    assert browser.get(issued["link"]).status_code == 403
    problem(use(app, issued["link"]), 403)
    assert issue(course) == []


def test_a_link_that_was_handed_out_survives_the_arrival_of_an_email(app):
    course = Course(app)
    ok(course.send("name\nNo Email Yet\n"))
    [issued] = issue(course)
    ok(course.send("name,email\nNo Email Yet,yet@example.edu\n"))
    ok(use(app, issued["link"]))


def test_without_mail_staff_download_the_links(app):
    course = Course(app, "")
    download = course.staff.post(f"{course.path}/links?format=csv").content.decode("utf-8-sig").splitlines()
    assert download[0] == "name,email,status,link,reason"
    assert ok(use(app, download[1].split(",")[3]))["name"] == course.students[0].name
    problem(course.staff.post(f"{course.path}/links", json={"mail": True}), 409)
    problem(app.anonymous.post("/v1/links/request", json={"email": "a@example.edu"}), 409)


@pytest.mark.parametrize("since", ["expired", "promoted", "second course", "new email", "disabled"])
def test_a_link_stops_working_when_its_account_has_changed(app, since):
    course = Course(app, "")
    [student], [issued] = course.students, issue(course)
    if since == "expired":
        app.sql("UPDATE sign_in_links SET expires_at = now()")
    elif since == "second course":
        ok(Course(app).send(f"name,email\n{student.name},{student.email}\n"))
    else:
        change = {
            "promoted": {"role": "admin"},
            "new email": {"email": "new@x.org"},
            "disabled": {"disabled": True},
        }
        ok(app.admin.patch(f"/v1/users/{student.name}", json=change[since]))
    problem(use(app, issued["link"]), 403)


def test_links_are_mailed_once_to_each_and_a_bad_address_stops_nobody_else(mailing, monkeypatch):
    course = Course(mailing.start(), "", "")
    ok(course.send("name,email\nA Bounce,bounce@example.edu\nB Without,\n"))
    sent = issue(course)
    assert [(each["status"], each["link"]) for each in sent] == [("refused", None)] * 2 + [
        ("mailed", None)
    ] * 2
    assert "550 No such mailbox" in sent[0]["reason"]
    by_address = dict(mailing.links)
    for student in course.students:
        assert by_address[student.email].startswith(f"{PUBLIC_URL}/sign-in/link?code=")
    assert ok(use(course.app, by_address[student.email]))["name"] == student.name
    assert [each["name"] for each in issue(course)] == ["A Bounce", "B Without"]

    monkeypatch.setattr(links, "MAILING_SECONDS", 0)
    course.enrol("Student", ["", ""])
    assert [[each["status"] for each in issue(course)[2:]] for _ in range(3)] == [
        ["mailed", "waiting"],
        ["mailed"],
        [],
    ]


def test_whoever_has_lost_theirs_gets_a_few_new_ones_and_a_stranger_learns_nothing(mailing):
    course = Course(mailing.start(), "")
    app, [student] = course.app, course.students
    for address in ("nobody@example.edu", *[student.email.upper()] * 5):
        ok(app.anonymous.post("/v1/links/request", json={"email": address}), 204)
    wait_until(lambda: len(mailing.links) >= links.MOST_REQUESTED, 30)
    assert app.sql("SELECT count(*) FROM sign_in_links") == [(links.MOST_REQUESTED,)]
    assert {address for address, _ in mailing.links} == {student.email}
    ok(student.get("/v1/me"))
    assert ok(use(app, mailing.links[0][1]))["name"] == student.name
    problem(use(app, mailing.links[1][1]), 403)


@pytest.mark.parametrize("mailing", ["starttls", "smtps"], indirect=True)
def test_mail_goes_over_tls(mailing):
    course = Course(mailing.start(), "")
    issue(course)
    assert [address for address, _ in mailing.links] == [course.students[0].email]


def test_a_mail_server_that_refuses_us_is_named_as_the_cause(mailing):
    course = Course(mailing.start(password="wrong"), "")
    refusal = problem(course.staff.post(f"{course.path}/links"), 503)
    assert "EIGHTS_SMTP_URL" in refusal["detail"]
    assert "535" in refusal["detail"]
    assert course.members()[course.students[0].name]["link_mailed_at"] is None


def test_staff_are_told_when_a_link_goes_to_another_address_than_their_lists(mailing):
    app = mailing.start()
    [outsider], course = Course(app, "").students, Course(app, "")
    ok(app.admin.patch(f"/v1/users/{outsider.name}", json={"email": outsider.email}))
    ok(course.send(f"name,email,student id\n{outsider.name},listed@example.edu,{outsider.student_id}\n"))
    mailed = {each["email"]: each["reason"] for each in issue(course)}
    assert mailed[course.students[0].email] is None
    assert "account's own email" in mailed["listed@example.edu"]
    assert outsider.email in dict(mailing.links)


def by_mail(mailing, course, person):
    """The person's client, by a link that the course's staff have had mailed."""
    assert [each["status"] for each in issue(course, members=[person.name])] == ["mailed"]
    return HttpClient(course.app.url, ok(use(course.app, mailing.links[-1][1]))["token"])


def test_a_mailed_token_opens_each_group_whose_list_has_that_address(mailing):
    app = mailing.start()
    old, same, other, inviting = Course(app, ""), Course(app), Course(app), Course(app)
    [student] = old.students
    client = by_mail(mailing, old, student)
    ok(same.send(f"name,email\n{student.name},{student.email.upper()}\n"))
    ok(other.send(f"name,student id\n{student.name},{student.student_id}\n"))
    code = ok(inviting.staff.post("/v1/invites", json={"group": inviting.id}), 201)["code"]
    groups = ok(client.post("/v1/me/groups", json={"code": code}))["groups"]
    assert [each["id"] for each in groups] == [old.id, same.id, inviting.id]


@pytest.mark.parametrize("since", ["listed", "invited", "admin", "public"])
def test_no_link_goes_to_an_email_that_staff_set_once_the_account_has_rights_beyond_theirs(mailing, since):
    app = mailing.start()
    old, new = Course(app, ""), Course(app)
    [student] = old.students
    client, account = with_own_token(app, student), f"/v1/users/{student.name}"
    ok(old.change(student, email="lecturer@example.edu"))
    issue(old)
    if since == "listed":
        ok(new.send(f"name,email,student id\n{student.name},{student.email},{student.student_id}\n"))
    elif since == "invited":
        code = ok(new.staff.post("/v1/invites", json={"group": new.id}), 201)["code"]
        ok(client.post("/v1/me/groups", json={"code": code}))
    else:
        change = {"role": "admin"} if since == "admin" else {"private": False}
        ok(app.admin.patch(account, json={**change, "email": "lecturer@example.edu"}))
    problem(use(app, dict(mailing.links)["lecturer@example.edu"]), 403)
    [refused] = issue(old, members=[student.name])
    assert (refused["status"], "staff set this account's email" in refused["reason"]) == ("refused", True)
    ok(client.get("/v1/me"))

    ok(app.admin.patch(account, json={"email": "lecturer@example.edu"}))
    ok(by_mail(mailing, old, student).get("/v1/me"))


def test_a_token_from_an_email_that_staff_set_ends_with_a_promotion(mailing):
    course = Course(mailing.start(), "")
    [student] = course.students
    client = by_mail(mailing, course, student)
    ok(course.app.admin.patch(f"/v1/users/{student.name}", json={"role": "admin"}))
    problem(client.get("/v1/me"), 401)
    assert not course.members()[student.name]["signed_in"]
