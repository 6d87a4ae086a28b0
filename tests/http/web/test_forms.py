"""The forms store what the API would, and say beside the field what it would refuse."""

import itertools
import re

import pytest

from eights.formats.terms import SETTINGS
from tests.support.pages import Visitor, errors_on, hidden_fields, words_of
from tests.support.tournaments import crowd, judge, pairs, ready, submit
from tests.support.work import schedule

SOURCE = "def play(view):\n    return view.legal_moves[0]\n"
CUP = {"name": "Cup", "entrants": ["greedy", "random"]}
_numbers = itertools.count()


@pytest.fixture(scope="module")
def admin(site):
    return Visitor(site.url, site.admin_token)


def scheduled(site, admin, **fields):
    answer = admin.send_form("/schedule", **CUP | fields)
    assert answer.status_code == 303, errors_on(answer)
    return site.admin.get(f"/v1{answer.headers['Location']}").json()


def options_on(page):
    return re.findall(r'<(?:option|input type="checkbox" name="entrants") value="([^"]+)"', page.text)


def test_pasted_code_is_stored_as_it_was_written_whatever_the_browser_did_to_its_line_breaks(site, admin):
    admin.send_form("/submit", name="pasted", way="source", source=SOURCE.replace("\n", "\r\n"), url="unused")
    assert site.admin.get("/v1/bots/pasted/versions/1/source").text == SOURCE


def test_the_form_for_a_next_version_starts_from_the_newest_one(world):
    owner, name = Visitor(world.server.url, world.owner.token), world.new_name()
    for way, given in ("url", world.url), ("source", SOURCE):
        assert owner.send_form("/submit", name=name, way=way, **{way: given}).status_code == 303
        page = owner.get(f"/submit?revise={name}").text
        assert f'value="{way}" checked' in page
        assert given in page


def test_a_file_is_stored_byte_for_byte(site, admin):
    content = SOURCE.replace("\n", "\r\n").encode("utf-16")
    admin.send_form("/submit", {"file": ("My bot.py", content)}, name="saved", way="file", source="unused")
    assert admin.get("/bots/saved/versions/1/source").content == content


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"name": ""}, "name", "Fill this in"),
        ({"name": "two words"}, "name", "only letters"),
        ({"name": "GREEDY"}, "name", "taken by a house bot"),
        ({"source": " "}, "source", "Fill this in"),
        ({"source": "a\0b"}, "source", "NUL"),
        ({"source": "#" * 2001}, "source", "EIGHTS_MAX_UPLOAD_BYTES"),
        ({"way": "file"}, "file", "Choose a file"),
        ({"way": "url", "url": "ftp://127.0.0.1/"}, "url", "http"),
        ({"move_time_ms": "soon"}, "move_time_ms", "whole number"),
        ({"tournament": "none"}, "tournament", "no such tournament"),
    ],
)
def test_a_refused_bot_is_explained_beside_the_field_and_not_stored(site, admin, fields, field, words):
    name = f"refused-{next(_numbers)}"
    page = admin.send_form(
        "/submit", **{"name": name, "way": "source", "source": SOURCE, "note": "kept"} | fields
    )
    assert 400 <= page.status_code < 500
    assert list(errors_on(page)) == [field]
    assert words in errors_on(page)[field]
    assert 'value="kept"' in page.text
    assert site.admin.get(f"/v1/bots/{name}").status_code == 404


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/submit", {"name": "", "source": "", "move_time_ms": "soon"}),
        ("/schedule", {"name": "", "rules": "{", "starts_at": "soon", "games_per_match": "many"}),
    ],
)
def test_several_mistakes_are_shown_at_once(admin, path, fields):
    assert set(errors_on(admin.send_form(path, **fields))) == set(fields)


def test_a_body_past_the_limit_is_refused_by_the_name_of_the_limit(admin):
    page = admin.send_form("/submit", {"file": ("big.py", b"#" * 1_100_000)}, name="big", way="file")
    assert page.status_code == 413
    assert "EIGHTS_MAX_UPLOAD_BYTES" in page.text


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"name": " "}, "name", "Fill this in"),
        ({"versions": "nobody"}, "entrants", "no bot named 'nobody'"),
        ({"games_per_match": "many"}, "games_per_match", "whole number"),
        ({"format": "gauntlet"}, "baselines", "baseline"),
        ({"format": "duel", "margin": "2"}, "margin", "0.4"),
        ({"rules": "{hand_size: 7}"}, "rules", "line 1, column 2"),
        ({"rules": '{"hand_sise": 7}'}, "rules", "hand_sise"),
        ({"rules": '{"\\ud800": 7}'}, "rules", "surrogate"),
        ({"rules": "[" * 100_000}, "rules", "nested too deeply"),
        ({"rules": "[]"}, "rules", "JSON object"),
        ({"starts_at": "tomorrow"}, "starts_at", "a date and a time"),
        ({"starts_at": "2999-01-01T12:00", "time_zone": "Europe"}, "time_zone", "Europe/Amsterdam"),
        ({"starts_at": "2999-01-01T12:00", "time_zone": ""}, "time_zone", "Europe/Amsterdam"),
        ({"open": "true", "seed": "guessable"}, "seed", "guessed"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refused_tournament_is_explained_beside_the_field_and_not_stored(site, admin, fields, field, words):
    before = site.sql("SELECT count(*) FROM tournaments")
    page = admin.send_form("/schedule", **CUP | fields)
    assert page.status_code == 422
    assert words in errors_on(page)[field]
    assert 'value="greedy" checked' in page.text
    assert site.sql("SELECT count(*) FROM tournaments") == before


@pytest.mark.parametrize(("local", "utc"), [("2999-01-15T12:00", "11:00"), ("2999-07-15T12:00", "10:00")])
def test_a_start_time_has_the_offset_that_holds_on_its_own_date(site, admin, local, utc):
    tournament = scheduled(site, admin, starts_at=local, time_zone="Europe/Amsterdam")
    assert tournament["starts_at"] == f"{local[:10]}T{utc}:00Z"


def test_the_hidden_fields_of_another_format_are_ignored(site, admin):
    hidden = {"games_per_match": "50", "table_size": "4", "baselines": "counter"}
    tournament = scheduled(site, admin, format="duel", max_games="60", rules='{"hand_size": 7}', **hidden)
    assert (tournament["max_games"], tournament["table_size"], tournament["rules"]["hand_size"]) == (60, 2, 7)


def test_an_estimate_gives_the_size_and_schedules_nothing(site, admin):
    before = site.sql("SELECT count(*) FROM tournaments")
    page = admin.send_form("/schedule", **CUP, games_per_match="1200", estimate="true")
    assert "1,200 games in 1 match" in page.text
    assert site.sql("SELECT count(*) FROM tournaments") == before


def test_a_refused_entry_is_explained_beside_the_field_on_a_page_that_holds_still(site, admin):
    tournament = scheduled(site, admin, open="true")
    page = Visitor(site.url, site.player().token).send_form(
        f"/tournaments/{tournament['id']}/join", bot="nobody"
    )
    assert "no bot named 'nobody'" in errors_on(page)["bot"]
    assert "data-refresh" not in page.text


def test_a_player_who_has_used_their_entries_is_offered_a_new_version_and_no_second_entry(site, admin):
    path = f"/tournaments/{scheduled(site, admin, open='true')['id']}"
    player = Visitor(site.url, site.player().token)
    for name in "first-choice", "second-choice":
        player.send_form("/submit", name=name, source=SOURCE)
    assert 'value="second-choice"' in player.get(path).text
    player.send_form(f"{path}/join", bot="first-choice")
    page = player.get(path).text
    assert "/submit?revise=first-choice" in page
    assert "second-choice" not in page


def test_a_refused_sign_up_is_explained_beside_the_field(site):
    code = site.admin.post("/v1/invites").json()["code"]
    assert list(errors_on(Visitor(site.url).send_form("/sign-up", code="WRONG", name="Team A"))) == ["code"]
    assert list(errors_on(Visitor(site.url).send_form("/sign-up", code=code, name="Admin"))) == ["name"]


def test_a_form_offers_every_choice_however_many_there_are(site, admin):
    cups = [schedule(site.admin, [], open=True) for _ in range(101)]
    assert set(cups) <= set(options_on(admin.get("/submit")))
    bots = set(crowd(site, 1001))
    for path in "/schedule", f"/tournaments/{cups[0]}":
        assert bots <= set(options_on(admin.get(path)))


def test_a_refusal_that_quotes_what_was_typed_in_another_field_stays_beside_its_own(site, admin):
    cup, player = schedule(site.admin, [], open=True), Visitor(site.url, site.player().token)
    player.send_form("/submit", name="entered", source=SOURCE, tournament=cup)
    page = player.send_form("/submit", name="one-more", source=SOURCE, note="entered", tournament=cup)
    assert list(errors_on(page)) == ["tournament"]


def test_the_form_has_a_field_for_every_setting_and_the_terms_show_what_was_set(site, admin):
    assert set(SETTINGS) <= set(re.findall(r' name="(\w+)', admin.get("/schedule").text))
    cup = scheduled(site, admin, allowed_kinds="http", matches_per_entrant="1", time_bank_ms="0")
    terms = admin.get(f"/tournaments/{cup['id']}/rules").text
    for name, value in (
        ("allowed_kinds", "House bot, HTTP endpoint"),
        ("matches_per_entrant", 1),
        ("time_bank_ms", 0),
    ):
        assert f"<dt>{SETTINGS[name].label}</dt><dd>{value}</dd>" in terms


@pytest.mark.parametrize(
    ("path", "fields", "table"),
    [("/submit", {"name": "doubled", "source": SOURCE}, "versions"), ("/schedule", CUP, "tournaments")],
)
def test_a_form_that_is_sent_twice_makes_one_thing_unless_it_was_changed(site, admin, path, fields, table):
    [(before,)] = site.sql(f"SELECT count(*) FROM {table}")
    form = hidden_fields(admin.get(path)) | fields
    first, second = (admin.post(path, data=form).headers["Location"] for _ in range(2))
    assert (first, site.sql(f"SELECT count(*) FROM {table}")) == (second, [(before + 1,)])
    admin.post(path, data=form | {"name": "changed"})
    assert site.sql(f"SELECT count(*) FROM {table}") == [(before + 2,)]


def test_numbers_are_read_as_people_write_them(site, admin):
    for games in "2,000", "2 000", "2.000", "2\u202f000":
        tournament = scheduled(site, admin, format="duel", max_games=games, margin="0,05")
        assert (tournament["max_games"], tournament["margin"]) == (2000, 0.05)
    assert list(errors_on(admin.send_form("/schedule", **CUP, games_per_match="2,5"))) == ["games_per_match"]


def test_a_slow_bots_next_version_keeps_its_move_time(admin):
    admin.send_form("/submit", name="slow", source=SOURCE, move_time_ms="4,000")
    assert 'name="move_time_ms" type="text" value="4000"' in admin.get("/submit?revise=slow").text


def test_an_estimate_of_an_open_tournament_asks_how_many_will_enter(admin):
    form = {"name": "Cup", "open": "true", "estimate": "true"}
    assert "how many will enter" in errors_on(admin.send_form("/schedule", **form))["expected_entrants"]
    assert "4,500 games in 45 matches" in admin.send_form("/schedule", **form, expected_entrants="10").text


def test_a_time_zone_is_known_in_any_case_and_a_time_that_the_clocks_skip_or_repeat_is_named(site, admin):
    cup = scheduled(site, admin, starts_at="2999-01-15T12:00", time_zone="america/new york")
    assert cup["starts_at"] == "2999-01-15T17:00:00Z"
    for local, words in ("2036-03-30T02:30", "skip 02:30"), ("2036-10-26T02:30", "in UTC: 00:30 or 01:30"):
        page = admin.send_form("/schedule", **CUP, starts_at=local, time_zone="europe/berlin")
        assert words in errors_on(page)["starts_at"]


def test_mistakes_that_are_found_at_different_steps_are_shown_at_once(admin):
    wrong = {
        "games_per_match": "x",
        "starts_at": "2001-01-01T00:00Z",
        "rules": '{"hand": 1}',
        "entrants": "no",
    }
    assert set(errors_on(admin.send_form("/schedule", name="Cup", **wrong))) == set(wrong)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"entrants": "greedy", "starts_at": "2999-01-01T00:00Z"}, "needs at least 2 entrants"),
        ({"open": "true", "allowed_kinds": "house"}, "only house bots"),
        ({"open": "true", "format": "duel"}, "full already"),
    ],
)
def test_a_tournament_that_nobody_could_join_is_scheduled_only_after_a_warning(site, admin, fields, words):
    before = site.sql("SELECT count(*) FROM tournaments")
    page = admin.send_form("/schedule", **CUP | fields)
    assert re.search(f"Are you sure.*{words}.*Schedule anyway", words_of(page))
    assert site.sql("SELECT count(*) FROM tournaments") == before
    assert admin.post("/schedule", data=hidden_fields(page) | CUP | fields).status_code == 303


def test_withdrawing_one_of_two_versions_of_a_bot_leaves_the_other(site, admin):
    bot = ready(site, site.admin)
    for leaving, staying in (bot, 1), (f"{bot}@1", None):
        cup = schedule(site.admin, [bot, f"{bot}@1"], open=True)
        assert f'name="bot" value="{leaving}"' in admin.get(f"/tournaments/{cup}").text
        admin.send_form(f"/tournaments/{cup}/leave", bot=leaving)
        assert pairs(site.admin.get(f"/v1/tournaments/{cup}").json()["entrants"]) == [(bot, staying)]


def test_every_page_says_which_version_will_play_or_that_none_will(site):
    player, cup = site.player(), schedule(site.admin, ["greedy", "random"], open=True)
    bot, visitor = submit(player, tournament=cup), Visitor(site.url, player.token)

    def pages():
        return [words_of(visitor.get(path)) for path in (f"/tournaments/{cup}", f"/bots/{bot}/versions")]

    assert all("version 1 will play if it is admitted" in page for page in pages())
    judge(site, bot, "rejected")
    assert all("no version will play" in page and "You're in" not in page for page in pages())
    ready(site, player, bot)
    assert all("version 2 will play." in page for page in pages())
    site.admin.post(f"/v1/tournaments/{cup}/start")
    ready(site, player, bot)
    assert "version 2 plays. Version 3 came after entries closed" in pages()[1]


def test_a_bot_that_dials_in_shows_whether_it_is_connected_and_no_address(site):
    player = site.player()
    assert player.post("/v1/bots", json={"name": "dials", "connect": True}).status_code == 201
    page = words_of(Visitor(site.url, player.token).get("/bots/dials"))
    assert re.search("Not connected.*Waiting for it to connect", page)
    assert "Endpoint" not in page
