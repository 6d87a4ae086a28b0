import csv
import io

import pytest

from eights_service.model.errors import Invalid
from eights_service.sheets.rosters import read_roster
from tests.support.apps import problem
from tests.support.clients import HttpClient

CLEAN = "name,email\nZoë O\u2019Neil,zoe@example.edu\nJosé Núñez,jose@example.edu\n"
PEOPLE = [("Zoë O\u2019Neil", "zoe@example.edu"), ("José Núñez", "jose@example.edu")]

SAVED = {
    "clean": CLEAN.encode(),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "header case": CLEAN.replace("name,email", " Full_Name , E-MAIL Address").encode(),
    "extra columns": ("".join(f'7,{line},"a;b",\n' for line in CLEAN.splitlines())).encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,\n").encode(),
    "title": ("Students; spring, 2030\nName,Algorithms\n\n" + CLEAN).encode(),
    "two files joined": CLEAN.replace("José", "\ufeffname,email\nJosé").encode(),
    "decomposed": CLEAN.replace("ë", "e\u0308").replace("é N", "é\u00a0 N").encode(),
    "two name columns": CLEAN.replace("name", "First name,Surname")
    .replace("ë ", "ë,")
    .replace("é ", "é,")
    .encode(),
}


def people_of(content):
    return [(person.name, person.email) for person in read_roster(content, 100)]


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(way):
    assert people_of(SAVED[way]) == PEOPLE


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Name\nNúñez, José\n", "Núñez, José"),
        ('Name\n"Núñez, José"\n', "Núñez, José"),
        ("Name;Group\nNúñez, José;2\n", "Núñez, José"),
        ("Name,First name\nNúñez,José\n", "José Núñez"),
        ("Name,First name\nJosé María Núñez,José María\n", "José María Núñez"),
        ("Team,Name\nRed,José\n", "José"),
        ("Username\njn12\n", "jn12"),
        ("Email\njose@example.edu\n", "jose@example.edu"),
    ],
)
def test_the_name_comes_from_the_columns_that_hold_it(text, name):
    assert people_of(text.encode())[0][0] == name


@pytest.mark.parametrize(
    ("content", "field", "said"),
    [
        (b"Title\n\nname,email\na,a@x.org\n,b@x.org\n", "row 5", "no name"),
        (b"name,email\na,none\n", "row 2", "'none' is not an email"),
        (b"name,email,mark\na,a@x.org,7\nTotal,,7\n", "row 3", "totals"),
        (b"name,role\na,wizard\n", "row 2", "not 'wizard'"),
        (b"name,group\nDoe, Jo,2\n", "row 2", "more cells"),
        (b'name,email\n"a,a@x.org\nb,b@x.org\n', "row 2", "quotation mark"),
        (b'group,name,notes\n1,a,"late\n2,b,\n', "row 2", "quotation mark"),
        (b"name\nab\x00c\n", "row 2", "U+0000"),
        (b"a,a@x.org\n", "file", "No header"),
        (b"", "file", "No header"),
        (b"name\n\n", "file", "nobody"),
        (b"PK\x03\x04...", "file", "Save it as CSV"),
        (b"name\n\x81\x8d", "file", "not text"),
        (b"name\n" + b"a\n" * 101, "file", "EIGHTS_MAX_ROSTER_ROWS"),
    ],
)
def test_an_error_names_its_row_and_its_cause(content, field, said):
    with pytest.raises(Invalid) as refusal:
        read_roster(content, 100)
    assert said in refusal.value.errors[field]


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
