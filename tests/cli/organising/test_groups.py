"""A course from the command line. The test of docs/class.md follows the usual path, and these the others."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from eights_service.config.settings import Settings
from tests.support.apps import serving_app
from tests.support.courses import Course, with_own_token
from tests.support.ladders import play_pieces
from tests.support.tournaments import judge, ok


@pytest.fixture(scope="module")
def app(stores):
    url = stores.migrated_database()
    with serving_app(Settings(database_url=url, redis_url=stores.redis.url)) as served:
        yield served
    stores.drop(url)


@pytest.fixture
def act_as(app, monkeypatch):
    monkeypatch.setenv("EIGHTS_URL", app.url)
    return lambda user: monkeypatch.setenv("EIGHTS_TOKEN", user.token)


def test_a_group_goes_by_its_name_unless_two_share_it(app, eights, act_as):
    act_as(app.admin)
    made = eights("group create Logic --team-size 3 --students-form-teams --json").json
    assert "of up to 3, made by students" in eights("group list").out
    assert "any size, made by staff" in eights("group change logic --team-size 0 --staff-form-teams").out
    assert "no group 'Lojic'" in eights("member list --group Lojic", code=1).err
    eights("group create Logic")
    assert made["id"] in eights("group archive Logic", code=2).err
    assert "--group" in eights("member list", code=2).err
    assert eights("group archive --json", made["id"]).json["archived"]
    assert not eights("group archive --undo --json", made["id"]).json["archived"]


def test_a_list_that_cannot_be_read_for_sure_asks_for_the_commands_own_options(app, eights, act_as):
    course = Course(app, "")
    act_as(course.staff)
    Path("class.csv").write_bytes("Kto;Para\nŁucja Próbka;A\nGrażyna Żądło;A\n".encode("cp1250"))
    send = f"roster import class.csv --group {course.id}"
    assert "'Łucja Próbka' with --encoding windows-1250" in eights(send, code=1).err
    send += " --encoding windows-1250"
    assert "--heading name=HEADING" in eights(send, code=1).err
    assert "KIND is one of" in eights(send, "--heading", "nom=Kto", code=2).err
    send += " --heading name=Kto --heading team=Para"

    preview = eights(send, "--dry-run").out
    assert f"left as they are: {course.students[0].name}" in preview
    assert "It would add 2" in preview
    assert len(course.members()) == 2
    assert eights(send).out == ""
    assert course.members()["Łucja Próbka"]["team"] == "A"


def test_a_member_is_added_mended_let_in_and_erased(app, eights, act_as, monkeypatch):
    course = Course(app)
    act_as(course.staff)
    eights("member add Frist --email frist@example.edu --id student-id=007 --id login=fs --team Red")
    changed = eights("member change Frist --name First --id login= --id github=first --json --team", "").json
    assert (changed["ids"], changed["team"]) == ({"student_id": "007", "github": "first"}, None)
    link = re.search(r"http\S+", eights("links First").out)[0]
    assert "mail" in eights("links --mail", code=1).err

    monkeypatch.delenv("EIGHTS_TOKEN")
    assert "Logged in as First" in eights("login", link).out
    assert "has been used" in eights("login", link, code=1).err
    assert "Other players see Shark" in eights("me --display-name Shark").out

    act_as(course.staff)
    assert "Add --yes" in eights("user erase First", code=2).err
    eights("user erase First --yes")
    assert "First" not in eights("member list").out


def test_an_admin_keeps_users_and_staff_invite_them(app, eights, act_as):
    course = Course(app)
    act_as(app.admin)
    eights("user add Guest --email guest@example.edu")
    assert eights("user change Guest --disable --json").json["disabled"]
    assert "player, disabled" in eights("user list").out
    eights("user change Guest --enable")
    guest = SimpleNamespace(**eights("user token Guest --json").json)

    act_as(course.staff)
    invite = eights("invite --max-uses 2 --json --group", course.id).json
    act_as(guest)
    assert "You are in Algorithms" in eights("group join", invite["code"]).out
    act_as(course.staff)
    assert "1 of 2" in eights("invites --group", course.id).out
    assert "No invites" in eights("invites --group", course.id, "--withdraw", invite["id"]).out
    eights("member drop Guest")
    assert "Guest" not in course.members()


def test_a_team_shares_its_entry_and_each_submission_says_where_it_plays(app, eights, act_as, write_bot):
    course = Course(app, "", "", team_size=2, students_form_teams=True)
    (first, second), lab = course.students, course.lab(name="Lab 3", visibility="private")
    write_bot()
    act_as(first)
    assert eights("standings --json").json["tournament"] == lab.id
    code = eights("team create Red").out.split()[-1]
    assert "plays in no tournament" in eights("submit --wait 0 --name red-bot").out
    assert "no entry there" in eights("pin", lab.id, 1, code=1).err
    judge(app, "red-bot", "ready")
    eights("join", lab.id)

    act_as(second)
    eights("team join", code)
    said = eights("submit --wait 0 --tournament", lab.id).out
    assert "red-bot@2" in said
    assert f"will play in Lab 3 ({lab.id}), if it is admitted" in said
    eights("pin", lab.id, 1)
    assert "version 1 is pinned and plays instead" in eights("submit --wait 0 --name red-bot").out
    eights("pin --undo", lab.id)
    assert [each["version"] for each in lab.read()["entrants"]] == [None]
    eights("team leave")

    act_as(course.staff)
    assert second.name in eights("team change red --name Blue", first.name, second.name).out
    eights("team delete Blue")
    assert "No teams" in eights("team list").out


def test_extensions_releases_and_a_scale_lead_to_a_filled_export(app, eights, act_as):
    course = Course(app, "", "Red")
    (prompt, slow), lab = course.students, course.lab(visibility="private")
    course.hand_in(prompt, lab)
    act_as(course.staff)
    assert slow.name in eights("extension grant --team", lab.id, "Red", "+9d").out
    assert "No extensions" in eights("extension withdraw", lab.id, slow.name).out
    ok(lab.post("/start"))
    play_pieces(app)
    assert prompt.name in eights("release", lab.id, prompt.name).out
    assert "nobody" in eights("release --undo", lab.id, prompt.name).out

    assert "40%=10" in eights("marking", lab.id, "40", code=2).err
    eights("marking", lab.id, "0.9=7.5", "33.3%=7.5")
    assert eights("marking --missing 1 --json", lab.id).json["marking"] == {
        "scale": [[0.333, 7.5], [0.9, 7.5]],
        "missing": 1,
    }
    export = "Email;Lab\n{};{}\n{};{}\nother@example.edu;\n"
    Path("export.csv").write_text(export.format(prompt.email, "", slow.email, ""))
    run = eights(
        "fill", lab.id, *["export.csv", "--column", "Lab", "--decimal-mark", ",", "-o", "filled.csv"]
    )
    assert Path("filled.csv").read_text() == export.format(prompt.email, "7,5", slow.email, 1)
    assert "Row 4 (other@example.edu)" in run.err


def test_a_file_for_one_course_never_becomes_the_entry_in_another(app, eights, act_as, write_bot):
    first, second = Course(app, ""), Course(app)
    [student] = first.students
    ok(second.send(f"name,email\n{student.name},{student.email}\n"))
    act_as(with_own_token(app, student))
    write_bot()
    for lab in first.lab(), second.lab():
        sent = eights("submit --wait 0 --json --tournament", lab.id).json
        assert [each["tournament"] for each in sent["plays_in"]] == [lab.id]


@pytest.mark.parametrize(
    ("content", "advised", "mended_by"),
    [
        (b"Who\nAdvised One\n", "--heading name=HEADING", "--heading name=Who"),
        (
            b"Name,Role\nAdvised Two,?sheet=x\n",
            "'?sheet=x'. To read no roles, give --heading",
            "--heading role=",
        ),
    ],
)
def test_a_refused_list_is_advised_in_the_commands_own_options(
    app, eights, act_as, content, advised, mended_by
):
    course = Course(app)
    act_as(course.staff)
    Path("class.csv").write_bytes(content)
    send = f"roster import class.csv --group {course.id}"
    assert advised in eights(send, code=1).err
    assert "1 new" in eights(f"{send} {mended_by}").err


def test_an_import_names_the_old_account_that_it_renames(app, eights, act_as):
    [student], course = Course(app, "").students, Course(app)
    act_as(app.admin)
    Path("class.csv").write_text(f"name,student id\nNewly Named,{student.student_id}\n")
    send = f"roster import class.csv --group {course.id}"
    assert student.name.split()[1] in eights(f"{send} --dry-run").out
    assert f"renames {student.name} to Newly Named" in eights(send).err
