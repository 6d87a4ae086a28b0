# ruff: noqa: RUF001 (letters of many scripts are meant)

import io
import zipfile

import pytest

from eights_service.config.limits import Limits
from eights_service.model.errors import Invalid, TooLarge
from eights_service.sheets.rosters import read_roster
from eights_service.sheets.tables import ReadingOptions
from tests.sheets.exports import EXPORTS, workbook_of

LIMITS = Limits(max_roster_rows=100, max_upload_bytes=100_000, max_unpacked_bytes=200_000)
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


def read(content, **options):
    return read_roster(content, LIMITS, ReadingOptions(**options))


def errors_of(content, **options):
    with pytest.raises(Invalid) as refusal:
        read(content, **options)
    return refusal.value.errors


def people_of(content):
    return [(person.name, person.email) for person in read(content).people]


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
        ("name\n\u3164\n".encode(), "row 2", "U+3164"),
        ("name\nJosÃ©\n".encode(), "row 2", "wrong encoding"),
        ("name\nJos\ufffd\n".encode(), "row 2", "wrong encoding"),
        (b"name,student id\na,4.00012E+11\n", "row 2", "rounded"),
        (b"\xd0\xcf\x11\xe0...", "file", "is .xls"),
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
        read(content)
    assert said in refusal.value.errors[field]


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize("system", EXPORTS)
def test_a_course_systems_export_gives_its_students_and_nobody_else(system, as_workbook):
    export = EXPORTS[system]
    roster = read(workbook_of(export.rows) if as_workbook else export.content)
    assert [(each.name, each.email, each.ids) for each in roster.people] == export.people
    assert len(roster.people) + len(roster.skipped) + 1 == len(export.rows)


@pytest.mark.parametrize(
    "header",
    [
        "Vorname;Nachname;ID-Nummer;E-Mail-Adresse",
        "Prénom;Nom;Numéro d\u2019identification;Adresse de courriel",
        "Prénom;Nom de famille;N° étudiant;Courriel",
        "Nombre;Apellido(s);Número de ID;Dirección de correo",
        "Nome;Cognome;Matricola;Indirizzo email",
        "Nome;Sobrenome;Número de identificação;Endereço de email",
        "Voornaam;Achternaam;Studentnummer;E-mailadres",
        "Imię;Nazwisko;Numer ID;E-mail",
        "Křestní jméno;Příjmení;UČO;E-mailová adresa",
        "Förnamn;Efternamn;ID-nummer;E-postadress",
        "Etunimi;Sukunimi;Opiskelijanumero;Sähköpostiosoite",
        "Имя;Фамилия;Индивидуальный номер;Адрес электронной почты",
        "ΟΝΟΜΑ;ΕΠΩΝΥΜΟ;Αριθμός μητρώου;Email",
    ],
)
def test_headings_are_known_in_other_languages(header):
    [person] = read(f"{header}\nIda;One;007;ida@example.edu\n".encode()).people
    assert (person.name, person.email, person.ids) == ("Ida One", "ida@example.edu", {"student_id": "007"})


def test_columns_can_be_named_or_left_unread():
    content = b"Who;First name;Key;Gruppen;Role\nIda One;Ida;007;Pair 1;wizard\n"
    columns = {"name": "who", "student_id": "Key", "team": "Gruppen", "role": ""}
    roster = read(content, columns=columns)
    [person] = roster.people
    assert (person.name, person.ids, person.team) == ("Ida One", {"student_id": "007"}, "Pair 1")
    assert roster.columns == {"name": "Who", "student_id": "Key", "team": "Gruppen"}
    assert "'Gruppen'" in errors_of(content, columns={"team": "Paar"})["team_column"]


@pytest.mark.parametrize(
    ("text", "name", "team"),
    [
        ("Name,Team\nIda,Red\n", "Ida", "Red"),
        ("Team name,Student\nRed,Ida\n", "Ida", "Red"),
        ("First name,Last name,Team\nIda,One,Red\n", "Ida One", "Red"),
        ("Team,Email\nRed,red@example.edu\n", "Red", None),
        ("Name,Groups\nIda,Monday\n", "Ida", None),
    ],
)
def test_a_team_comes_only_from_a_column_that_says_so(text, name, team):
    [person] = read(text.encode()).people
    assert (person.name, person.team) == (name, team)


def test_roles_are_read_as_course_systems_name_them():
    roles = ["Instructor", "Teaching Assistant", "Learner", '"Student, Teacher"', "Observer", "", "Admin"]
    roster = read(("name,role\n" + "".join(f"p{n},{role}\n" for n, role in enumerate(roles))).encode())
    assert [each.role for each in roster.people] == ["staff", "staff", "student", "staff", None, "admin"]
    assert [each.text for each in roster.skipped] == ["p4"]


@pytest.mark.parametrize(
    ("rows", "ids"), [("1,a\n2,b", [None, None]), ("1,a\n2,a", ["1", "2"]), ("071,a\n2,b", ["071", "2"])]
)
def test_a_column_that_only_counts_the_rows_is_no_id(rows, ids):
    assert [each.ids.get("student_id") for each in read(f"ID,Name\n{rows}".encode()).people] == ids


@pytest.mark.parametrize("cell", ["0701", "#0701", "'0701", '"=""0701"""', "0701.0"])
def test_an_id_is_read_without_what_kept_it_from_being_a_number(cell):
    assert read(f"Name,Student ID\nIda,{cell}".encode()).people[0].ids == {"student_id": "0701"}


def test_a_workbooks_numbers_are_ids_as_they_are_shown():
    content = workbook_of([["Name", "Student ID"], ["a", 40001], ["b", 2.0e11]], formats={"B2": "0000000"})
    assert [each.ids["student_id"] for each in read(content).people] == ["0040001", "200000000000"]


def test_of_several_sheets_the_one_with_people_is_read_or_one_must_be_named():
    people = [["Name", "Email"], ["Ida", "ida@example.edu"]]
    assert read(workbook_of([["Notes"]], people)).people[0].name == "Ida"
    two = workbook_of(people, [people[0], ["Jon", "jon@example.edu"]])
    assert "'Sheet1', 'Sheet2'" in errors_of(two)["sheet"]
    assert read(two, sheet="sheet2").people[0].name == "Jon"


def test_a_workbook_is_held_to_a_zips_limits():
    def with_parts(parts):
        buffer = io.BytesIO(workbook_of([["Name"], ["Ida"]]))
        with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
            for path, data in parts.items():
                archive.writestr(path, data)
        return buffer.getvalue()

    assert "EIGHTS_MAX_UNPACKED_BYTES" in errors_of(with_parts({"big": bytes(200_000)}))["file"]
    assert "1,000 parts" in errors_of(with_parts({str(number): b"" for number in range(1000)}))["file"]
    with pytest.raises(TooLarge, match="EIGHTS_MAX_UPLOAD_BYTES"):
        read(b"name\n" + b" " * 100_000)
