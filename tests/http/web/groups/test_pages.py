"""Groups, members and teams, as staff and students keep them in the browser."""

from tests.support.browsing import Tab
from tests.support.courses import Course
from tests.support.pages import links_on
from tests.support.tournaments import ok


def at_group(course, user):
    return Tab(course.app, user, f"/groups/{course.id}")


def test_an_admin_makes_a_group_and_gives_it_staff(site):
    tab = Tab(site, site.admin).click("Groups").press("Make the group", name="<i>Logic</i>")
    assert "<i>" not in tab.page.text
    tab.click("Members", "Add staff").press("Add them", name="A/B & C?", email="ab@example.edu")
    link = tab.press("Show a link").text_of("link")

    lecturer = Tab(site, path=link).press("Sign in").click("Go to <i>Logic</i>")
    assert "Import a class list" in links_on(lecturer.page)
    assert "Groups" not in links_on(Tab(site, site.player()).page)


def test_a_member_is_found_mended_and_dropped(site):
    course = Course(site, "Red", "")
    first, second = course.students
    tab = Tab(site, course.staff, f"/groups/{course.id}/members?q={first.student_id}")
    assert second.name not in tab.words

    tab.click(first.name).press("Save", 422, name="Mended Name", email="no email")
    assert list(tab.errors) == ["email"]
    assert list(tab.press("Save", 409, email=second.email).errors) == ["email"]
    tab.press("Save", email="mended@example.edu", team="", **{"ids.login": "mn1"})
    mended = course.members()["Mended Name"]
    assert (mended["email"], mended["team"]) == ("mended@example.edu", None)
    assert mended["ids"] == {"student_id": first.student_id, "login": "mn1"}

    ok(first.patch("/v1/me", json={"display_name": "Something rude"}))
    assert "Something rude" not in tab.press("Reset that name").words
    tab.press("Drop them").click(second.name).press("Erase them", 409).press("Erase them", sure="true")
    assert list(course.members()) == [course.staff.name]


def test_a_student_in_a_team_is_made_staff_in_one_step(site):
    course = Course(site, "Red")
    [student] = course.students
    at_group(course, course.staff).click("Members", student.name).press("Save", role="staff")
    assert course.members()[student.name]["role"] == "staff"


def test_staff_arrange_teams_up_to_their_size(site):
    course = Course(site, "", "", "", team_size=2)
    names = [each.name for each in course.students]
    tab = at_group(course, course.staff).click("Teams").press("Make the team", 409, name="Red", members=names)
    assert "may have 2" in tab.errors["members"]
    tab.press("Make the team", members=names[:2]).click("Red").press("Save", name="Blue", members=names[1:])
    assert [course.members()[name]["team"] for name in names] == [None, "Blue", "Blue"]
    assert "Everyone works alone" in tab.click("Blue").press("Break up").words


def test_students_choose_their_names_and_team_up_by_a_code(site):
    course = Course(site, "", "")
    first, second = (at_group(course, each) for each in course.students)
    assert "Make a team" not in first.words
    staff = at_group(course, course.staff).click("Settings")
    assert list(staff.press("Save", 422, students_form_teams="true").errors) == ["team_size"]
    staff.press("Save", team_size="2")

    code = (
        first.press("Change it", display_name="Card Shark")
        .press("Make a team", name="Red")
        .text_of("team-code")
    )
    assert list(second.press("Change it", 409, display_name="card shark").errors) == ["display_name"]
    assert list(second.press("Join the team", 422, code="wrong").errors) == ["code"]
    assert "Card Shark" in second.press("Join the team", code=code).words
    assert course.students[0].name not in second.words
    assert "Make a team" in second.press("Leave the team").words


def test_an_archived_group_is_read_and_brought_back(site):
    course = Course(site, "")
    tab = at_group(course, course.staff).click("Settings").press("Archive the group").click("Overview")
    assert "Set an assignment" not in tab.words
    assert "Set an assignment" in tab.click("Settings").press("Bring it back").click("Overview").words


def test_an_assignment_is_a_private_gauntlet_of_uploads_for_its_group(site):
    course = Course(site, "")
    tab = at_group(course, course.staff).click("Set an assignment")
    typed = {"name": "Lab 3", "time_zone": "Europe/Berlin"}
    assert (
        "skip 02:30" in tab.press("Set the", 422, starts_at="2091-03-25T02:30", **typed).errors["starts_at"]
    )
    assert list(tab.press("Set the", 422, starts_at="2091-03-26T12:00", baselines=[]).errors) == ["baselines"]
    assert "Not entered yet: 1" in tab.press("Set the", baselines=["random", "greedy"]).words

    [lab] = ok(course.students[0].get(f"/v1/tournaments?group={course.id}"))["items"]
    assert lab["starts_at"].startswith("2091-03-26T10:00")
    assert (lab["format"], lab["open"], lab["visibility"]) == ("gauntlet", True, "private")
    assert "http" not in lab["allowed_kinds"]
    assert len(lab["baselines"]) == 2


def test_the_full_form_begins_with_the_group_chosen(site):
    course = Course(site)
    tab = at_group(course, course.staff).click("Set an assignment", "the full form")
    tab.press("Schedule", name="Lab", time_zone="UTC")
    [lab] = ok(course.staff.get(f"/v1/tournaments?group={course.id}"))["items"]
    assert (lab["open"], [each["bot"] for each in lab["baselines"]]) == (True, ["greedy"])
    assert 'name="group"' not in Tab(site, site.player(), "/schedule").page.text
