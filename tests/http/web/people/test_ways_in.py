"""Class lists, sign-in links, invites and users, in the browser."""

import csv
import re

from tests.http.api.conftest import start_app  # noqa: F401
from tests.http.api.groups.test_links import PUBLIC_URL, mailing  # noqa: F401
from tests.support.browsing import Tab
from tests.support.clients import HttpClient
from tests.support.courses import Course
from tests.support.tournaments import ok


def importing(course):
    return Tab(course.app, course.staff, f"/groups/{course.id}").click("Import a class list")


def test_a_list_is_imported_only_as_it_was_previewed(site):
    course = Course(site, "")
    listed = "Vorname;Nachname;E-Mail-Adresse;Gruppen\nErika;Muster;erika@example.edu;Rot\n"
    tab = importing(course).press("Preview it", file=("kurs.csv", listed))
    assert "To add 1" in tab.words
    assert f"drop them under Members. {course.students[0].name}" in tab.words

    assert "Gruppen as team" in tab.press("Import 1 person", team_column="Gruppen").words
    assert "Erika Muster" not in course.members()
    assert "The class list is imported" in tab.press("Import 1 person").words
    assert course.members()["Erika Muster"]["team"] == "Rot"


def test_the_preview_shows_whom_a_new_terms_list_would_rename(site):
    [student], course = Course(site, "").students, Course(site)
    tab = Tab(site, site.admin, f"/groups/{course.id}/roster")
    tab.press("Preview it", file=("a.csv", f"name,student id\nRenamed Here,{student.student_id}\n"))
    assert f"New name (was {student.name}" in tab.words
    assert "To add 1 To change 1 Here already 0" in tab.words


def test_a_list_in_doubt_asks_for_what_it_needs_and_keeps_the_file(site):
    course = Course(site)
    listed = "Kto;Uwagi\nŁucja Próbka;\nGrażyna Żądło;\n".encode("cp1250")
    tab = importing(course).press("Preview it", 422, file=("lista.csv", listed))
    assert "'Łucja Próbka' in Central European" in tab.errors["file"]
    assert "No header" in tab.press("Preview it again", 422, encoding="windows-1250").errors["file"]
    assert "=" not in tab.errors["file"]
    tab.press("Preview it again", name_column="Kto").press("Import 2 people")
    assert "Grażyna Żądło" in course.members()


def test_a_list_at_the_limit_on_size_comes_back_from_its_preview(start_app):  # noqa: F811
    course = Course(start_app(max_upload_bytes=30_000, max_body_bytes=4000))
    listed = "Name,Remark\nLong Row,".ljust(30_000, "x")
    importing(course).press("Preview it", file=("a.csv", listed)).press("Import 1 person")
    assert "Long Row" in course.members()
    assert "larger than" in importing(course).press("Preview it", 413, file=("a.csv", listed + "x")).words


def test_links_are_downloaded_for_those_who_have_not_signed_in(site):
    course = Course(site, "", "", "")
    Tab(site, course.students[0])
    tab = Tab(site, course.staff, f"/groups/{course.id}/links").press("Make links")
    rows = list(csv.DictReader(tab.download("Download the links").splitlines()))
    assert {row["email"] for row in rows} == {each.email for each in course.students[1:]}

    Tab(site, path=rows[0]["link"])
    student = Tab(site, path=rows[0]["link"]).press("Sign in")
    assert ok(HttpClient(site.url, student.text_of("new-token")).get("/v1/me"))["name"] == rows[0]["name"]
    assert "Your name here" in student.click("Go to Algorithms").words
    assert "Not yet 1" in tab.click("Sign-in links").words


def test_links_are_mailed_once_and_again_to_whoever_asks(mailing, wait_until):  # noqa: F811
    app = mailing.start()
    course = Course(app, "", "")
    ok(course.change(course.students[1], email="bounce@example.edu"))
    tab = Tab(app, course.staff, f"/groups/{course.id}/links").press("Mail links to 2 people")
    assert "Mailed 1 link" in tab.words
    assert "No such mailbox" in tab.words
    assert "Mail links to 1 person" in tab.click("Sign-in links").words

    Tab(app, path="/sign-in").click("Lost your token?").press("Mail me", email=course.students[0].email)
    wait_until(lambda: len(mailing.links) == 2)
    student = Tab(app, path=mailing.links[1][1].removeprefix(PUBLIC_URL)).press("Sign in")
    assert f"Welcome, {course.students[0].name}" in student.words


def test_an_invite_leads_newcomers_and_old_hands_into_the_group(site):
    course, old_hand = Course(site), site.player()
    tab = Tab(site, course.staff, f"/groups/{course.id}/invites")
    tab.press("Make a code", note="Week one", max_uses="3", expires_at="2091-01-01T12:00", time_zone="UTC")
    address = re.search(r"http\S+code=[\w-]+", tab.words)[0]

    Tab(site, path=address).press("Sign up", 201, name="New Comer")
    assert (
        "You are in this group"
        in Tab(site, old_hand, address).click("join it with that account").press("Join").words
    )
    assert {"New Comer", old_hand.name} <= course.members().keys()
    assert "2 of 3" in tab.click("Invites").words
    tab.press("Withdraw")
    assert list(Tab(site, path=address).press("Sign up", 403, name="Too Late").errors) == ["code"]


def test_an_admin_imports_adds_changes_and_erases_users(site):
    tab = (
        Tab(site, site.admin, "/users")
        .click("Import a list")
        .press("Preview it", file=("a.csv", "name\nFrist\n"))
    )
    [row] = csv.DictReader(tab.press("Import 1 person").download("Download their tokens").splitlines())
    user = HttpClient(site.url, row["token"])

    tab.click("Everyone", "Frist").press("Save", name="First", email="first@example.edu")
    assert [ok(user.get("/v1/me"))[each] for each in ("name", "email", "private")] == [
        "First",
        "first@example.edu",
        False,
    ]
    tab.press("Save", disabled="true")
    assert user.get("/v1/me").status_code == 401
    assert "First" not in tab.press("Erase them", sure="true").words

    link = tab.press("Add them", name="Second Admin", role="admin").press("Show a link").text_of("link")
    assert "Everyone" in Tab(site, path=link).press("Sign in").click("Groups").words
