import csv
import io

import pytest

from tests.support.apps import problem
from tests.support.clients import HttpClient

CLEAN = "name,email\nZoë O\u2019Neil,zoe@example.edu\nJosé Núñez,jose@example.edu\n"
PEOPLE = [("Zoë O\u2019Neil", "zoe@example.edu"), ("José Núñez", "jose@example.edu")]


def send(app, text, query=""):
    return app.admin.post(f"/v1/users/roster{query}", files={"file": ("class.csv", text)})


def rows_of(answer):
    assert answer.status_code == 200, answer.text
    assert answer.headers["Content-Type"].startswith("text/csv")
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def name_behind(app, token):
    return HttpClient(app.url, token).get("/v1/me").json().get("name")


def test_each_person_gets_a_token_once_and_importing_again_adds_nobody(app):
    first = rows_of(send(app, CLEAN))
    assert [name_behind(app, row["token"]) for row in first] == [name for name, _ in PEOPLE]
    again = rows_of(send(app, CLEAN.upper() + "Late Comer,\n"))
    assert [(row["status"], bool(row["token"])) for row in again] == [("existing", False)] * 2 + [
        ("new", True)
    ]
    assert name_behind(app, first[0]["token"]) == PEOPLE[0][0]

    renewed = rows_of(send(app, CLEAN + "admin,\n", "?renew_tokens=true"))
    assert [row["status"] for row in renewed] == ["renewed", "renewed", "existing"]
    assert [name_behind(app, rows[0]["token"]) for rows in (first, renewed)] == [None, PEOPLE[0][0]]


def test_a_roster_may_be_the_body_itself_and_be_answered_in_json(app):
    answer = app.admin.post("/v1/users/roster?format=json", data=b"name;role\nHelper;Admin\n")
    [person] = answer.json()["items"]
    assert HttpClient(app.url, person["token"]).get("/v1/me").json()["role"] == "admin"


def test_only_what_curl_has_run_together_gets_advice_about_curl(app):
    as_curl = {"Content-Type": "application/x-www-form-urlencoded"}
    assert "-F file=@" in app.admin.post("/v1/users/roster", data=b"nameAda", headers=as_curl).text
    assert app.admin.post("/v1/users/roster", data=b"name\nAda", headers=as_curl).status_code == 200
    for text in ("Ada", "name"):
        assert "curl" not in send(app, text).json()["errors"]["file"]


def test_two_people_with_one_name_stay_two_in_any_order(app):
    lines = ["Wei Chen,wc1@example.edu\n", "Wei Chen,wc2@example.edu\n"]
    first = rows_of(send(app, "name,email\n" + "".join(lines + lines)))
    assert [row["name"] for row in first] == ["Wei Chen", "Wei Chen (wc2@example.edu)"]
    again = rows_of(send(app, "name,email\n" + "".join(reversed(lines))))
    assert [(row["name"], row["status"]) for row in again] == [
        (row["name"], "existing") for row in first[::-1]
    ]


@pytest.mark.parametrize(
    ("last_rows", "said"),
    [
        ("Twin,\nTWIN,", "in row 3 too"),
        ("One,same@example.edu\nTwo,SAME@example.edu", "Row 3 has this email"),
        ("Fine Too,\nKnown,other@example.edu", "with the email known@example.edu"),
    ],
)
def test_a_row_in_doubt_stops_the_whole_import(app, last_rows, said):
    send(app, "name,email\nKnown,known@example.edu\n")
    before = app.sql("SELECT count(*) FROM users")
    assert said in problem(send(app, f"name,email\nFine,\n{last_rows}\n"), 422)["errors"]["row 4"]
    assert app.sql("SELECT count(*) FROM users") == before


def test_a_name_is_never_a_formula_in_the_list_of_tokens(app):
    assert rows_of(send(app, "name\n=SUM(A1)\n"))[0]["name"] == "'=SUM(A1)"


def test_the_list_of_tokens_can_itself_be_imported_and_adds_nobody(app):
    tokens = send(app, "name\n007\n=Sum\n't Hooft\n")
    again = rows_of(send(app, tokens.content))
    assert [(row["name"], row["status"]) for row in again] == [
        (name, "existing") for name in ("'007", "'=Sum", "'t Hooft")
    ]
