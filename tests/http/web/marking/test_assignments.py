"""An assignment in the browser, from handing in to the marks."""

import re

import pytest

from eights.formats import FORMATS
from tests.support.browsing import Tab
from tests.support.courses import Course, marks
from tests.support.ladders import play_pieces
from tests.support.pages import links_on
from tests.support.tournaments import FIRST_MOVE, Cup, judge, later, ok

BOT = ("bot.py", FIRST_MOVE)


def at(lab, course, user, *links):
    return Tab(course.app, user, f"/tournaments/{lab.id}").click(*links)


def play(course, lab):
    ok(lab.post("/start"))
    play_pieces(course.app)


def test_a_team_hands_in_is_told_which_version_plays_and_pins_one(site):
    course = Course(site, "Red", "Red")
    lab = course.lab(name="Lab 3", visibility="private")
    first, second = (Tab(site, each, f"/groups/{course.id}") for each in course.students)
    assert "Nothing handed in" in first.words
    assert "version 1 will play if it is admitted" in first.click("Lab 3").press("Hand it in", file=BOT).words
    [bot] = [each["bot"] for each in lab.read()["entrants"]]
    judge(site, bot, "ready")

    second.click("Lab 3").press("Hand it in", file=("broken.py", FIRST_MOVE))
    judge(site, bot, "rejected")
    assert "version 1 will play. Version 2 did not pass" in second.click("Your entry").words
    second.press("Pin version 1").press("Hand it in", file=("experiment.py", FIRST_MOVE))
    judge(site, bot, "ready")
    assert "version 1 will play. It is pinned" in second.click("Your entry").words
    assert "version 3 will play" in second.press("Let the newest play").words

    play(course, lab)
    assert "Entries closed" in second.press("Hand it in", 409, file=BOT).words
    assert "version 3 plays" in second.words


def test_a_student_with_an_extension_still_hands_in_when_the_others_cannot(site):
    course = Course(site, "", "")
    (prompt, slow), lab = course.students, course.lab()
    course.hand_in(prompt, lab)
    staff = at(lab, course, course.staff, "Extensions")
    typed = {"student": slow.name, "time_zone": "Asia/Tokyo"}
    assert list(staff.press("Give it", 422, deadline="2001-01-01T09:00", **typed).errors) == ["deadline"]
    assert "2091-01-01 00:00 UTC" in staff.press("Give it", deadline="2091-01-01T09:00").words
    play(course, lab)

    assert "Entries are closed" in at(lab, course, prompt, "Your entry").words
    tab = at(lab, course, slow, "Your entry").press("Hand it in", file=BOT)
    assert "You have an extension until 2091-01-01" in tab.words
    assert "version 1 will play if it is admitted" in tab.words
    assert "No extensions" in staff.press("Withdraw").words


def test_staff_see_who_is_missing_and_whose_score_luck_could_move(site):
    course = Course(site, "", "", "")
    (keen, broken, absent), lab = course.students, course.lab()
    course.hand_in(keen, lab)
    course.hand_in(broken, lab, "rejected")
    tab = at(lab, course, course.staff, "Marks", "Not entered yet: 2")
    assert [each.email in tab.words for each in (keen, broken, absent)] == [False, True, True]
    assert "No working version" in tab.words

    play(course, lab)
    for rates, why in (
        (["40", "140"], "0 to 100"),
        (["40", "40"], "same"),
        (["40", ""], "both"),
        (["nan", "1"], "not a"),
    ):
        assert why in tab.press("Save the scale", 422, rate=rates, score=["1", "2"]).errors["marking.scale"]
    tab.press("Save the scale", rate=["100%", "0,1", ""], score=["20", "0,5", ""], **{"marking.missing": ""})
    assert lab.read()["marking"] == {"scale": [[0.001, 0.5], [1, 20]], "missing": None}
    tab.press("Save the scale")
    assert lab.read()["marking"] == {"scale": [[0.001, 0.5], [1, 20]], "missing": None}
    assert re.search(rf"{keen.name} .* by luck", tab.click("Luck could matter: 1").words)


def test_an_export_comes_back_filled_after_its_unmatched_rows_are_shown(site):
    course = Course(site, "", "")
    (keen, unlisted), lab = course.students, course.lab(marking={"scale": [[0.5, 7.5]]})
    course.hand_in(keen, lab)
    play(course, lab)
    export = f"Name;Email;Übung 3\r\n{keen.name};{keen.email};{{}}\r\nJürgen;other@example.edu;1,5\r\n"

    tab = at(lab, course, course.staff, "Marks", "Fill your course system's export")
    assert "No header" in tab.press("Go on", 422, file=("a.csv", "1,2\n")).errors["file"]
    tab.click("Choose another file").press("Go on", file=("Prüfung.csv", export.format("").encode("cp1252")))
    assert tab.press("Check the rows", 422).errors == {"column": "Choose one."}
    tab.press("Check the rows", column="Übung 3")
    assert "3 Jürgen No student has" in tab.words
    assert unlisted.name in tab.words
    assert tab.press("Download the filled file").page.content == export.format("7,5").encode("cp1252")
    assert "Pr%C3%BCfung-filled.csv" in tab.page.headers["Content-Disposition"]


def test_staff_rule_add_late_work_and_release_games(site):
    course = Course(site, "", "")
    (keen, late), lab = course.students, course.lab(visibility="private")
    bot = course.hand_in(keen, lab)["name"]
    play(course, lab)
    late_bot = course.hand_in(late)["name"]
    tab = at(lab, course, course.staff, "Rulings")

    assert list(tab.press("Make the ruling", 422, bot=f"{bot}@1", reason="Copied").errors) == ["ruling"]
    tab.press("Make the ruling", ruling="disqualify")
    assert marks(lab, "status", "reason")[keen.name] == ("disqualified", "Copied")
    tab.press("Reinstate").press("Make the ruling", bot=f"{bot}@1", ruling="redeal", reason="A fault of ours")
    assert f"{late.name}: {late_bot} v1" in tab.words
    tab.press("Add it", work=f"{late_bot}@1")
    play_pieces(site)
    assert list(marks(lab, "status", "late").values()) == [("played", "no"), ("played", "yes")]
    assert len(lab.read()["redeals"]) == 1

    tab.press("Release them", student=keen.name)
    student = at(lab, course, keen, "Your entry", "see your matches and replay them")
    assert late_bot not in student.words
    student.open(re.search(r'href="(/matches/\d+)"', student.page.text)[1])
    student.open(re.search(r'href="(/games/[\d-]+)', student.page.text)[1])
    assert [
        link
        for link in links_on(student.page).values()
        if link[0] == "/" and not student.visitor.get(link).ok
    ] == []
    tab.press("Hide them again")
    assert "released" not in at(lab, course, keen, "Your entry").words


@pytest.mark.parametrize("format", FORMATS)
def test_the_form_for_changes_alters_only_what_was_altered(site, format):
    course = Course(site)
    fields = {"baselines": ["greedy@1"]} if FORMATS[format].has_baselines else {}
    lab = Cup(
        course.staff,
        format=format,
        group=course.id,
        open=True,
        starts_at=later(days=3),
        rules={"hand_size": 4},
        **fields,
    )
    before, tab = lab.read(), at(lab, course, course.staff, "Change")
    assert tab.press("Save the changes", 422, name="").errors == {"name": "Fill this in."}
    tab.press(
        "Save the changes",
        name="Renamed",
        move_time_ms="2,500",
        starts_at="2091-06-01T12:00",
        time_zone="UTC",
    )
    changed = {name: value for name, value in lab.read().items() if value != before[name]}
    assert changed.pop("starts_at").startswith("2091-06-01T12:00")
    assert changed == {"name": "Renamed", "move_time_ms": 2500}
    tab.press("Save the changes", move_time_ms="")
    assert lab.read()["move_time_ms"] == before["move_time_ms"]


def test_a_form_for_changes_that_the_start_overtook_changes_nothing(site):
    course = Course(site, "")
    lab = course.lab()
    course.hand_in(course.students[0], lab)
    tab = at(lab, course, course.staff, "Change").press("Save the changes", baselines=["random"])
    assert [each["bot"] for each in lab.read()["baselines"]] == ["random"]
    play(course, lab)
    assert "It has started" in tab.press("Save the changes", 409, name="Too late").words


def test_a_running_ladder_has_its_end_moved(site):
    course = Course(site)
    ladder = Cup(course.staff, group=course.id, ladder=True, open=True, cooldown_seconds=30)
    at(ladder, course, course.staff, "Change").press(
        "Save the changes", ends_at="2091-06-01T12:00", time_zone="UTC"
    )
    assert (ladder.read()["ends_at"][:16], ladder.read()["cooldown_seconds"]) == ("2091-06-01T12:00", 30)
