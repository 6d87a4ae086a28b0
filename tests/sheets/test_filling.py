import io
import zipfile

import pytest
from openpyxl import load_workbook

from eights_service.config.limits import Limits
from eights_service.model.errors import Invalid
from eights_service.model.identities import Identity
from eights_service.sheets.filling import Mark, fill_export
from tests.sheets.exports import EXPORTS, IDA, JON, workbook_of

MARKS = [
    Mark(Identity("Ida One", "ida@example.edu", IDA), 17.25),
    Mark(Identity("Jon Twö", "jon@example.edu", JON), 0),
]


def fill(content, marks=MARKS, column="Lab 3", **options):
    return fill_export(
        content.encode() if isinstance(content, str) else content, column, marks, Limits(), **options
    )


def cells_of(content):
    return [list(row) for row in load_workbook(io.BytesIO(content)).active.values]


@pytest.mark.parametrize("system", EXPORTS)
def test_an_export_comes_back_byte_for_byte_but_for_the_marks(system):
    export = EXPORTS[system]
    for before in (export.content, export.filled("-", "3")):
        filled = fill(before)
        assert filled.content == export.filled("17.25", "0")
        assert (filled.filled, filled.unmatched, filled.missing) == (2, [], [])


@pytest.mark.parametrize("system", EXPORTS)
def test_a_workbook_gets_numbers_and_keeps_its_other_cells(system):
    before = workbook_of(EXPORTS[system].rows)
    after = fill(before).content
    changes = [
        (old, new)
        for rows in zip(cells_of(before), cells_of(after), strict=True)
        for old, new in zip(*rows, strict=True)
        if old != new
    ]
    assert changes == [(None, 17.25), (None, 0)]


def test_a_workbook_keeps_its_formats_its_formulas_and_its_other_sheets():
    rows = [["Login", "Lab 3", "Twice"], ["ione", "-", "=B2*2"], ["jtwo", 3]]
    before = workbook_of(rows, [["Notes"]], formats={"B2": "0.0"})
    after = fill(before).content
    assert cells_of(after)[1:] == [["ione", 17.25, "=B2*2"], ["jtwo", 0, None]]
    assert load_workbook(io.BytesIO(after)).active["B2"].number_format == "0.0"
    old, new = (zipfile.ZipFile(io.BytesIO(each)) for each in (before, after))
    assert [name for name in old.namelist() if old.read(name) != new.read(name)] == [
        "xl/worksheets/sheet1.xml"
    ]
    with pytest.raises(Invalid, match="C2 holds a formula"):
        fill(before, column="Twice")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Login;Lab 2;Lab 3\nione;3,5;\n", "Login;Lab 2;Lab 3\nione;3,5;17,25\n"),
        ('Login,Lab 3\nione,"1,00"\n', 'Login,Lab 3\nione,"17,25"\n'),
        ("Login;Lab 2;Lab 3\rione", "Login;Lab 2;Lab 3\rione;;17.25"),
        (
            "sep=;\nMarks\n\nLogin; Lab 3 ;\n\n IONE ; ;\n;;\n",
            "sep=;\nMarks\n\nLogin; Lab 3 ;\n\n IONE ;17.25;\n;;\n",
        ),
        ('Note,Login,Lab 3\n "a,""b",ione,\n', 'Note,Login,Lab 3\n "a,""b",ione,17.25\n'),
        ("Login,Lab 3\nIDA@example.edu,\n", "Login,Lab 3\nIDA@example.edu,17.25\n"),
        ('Name,Lab 3\n"One, Ida",\n', 'Name,Lab 3\n"One, Ida",17.25\n'),
    ],
)
def test_a_mark_is_written_as_the_file_writes_its_own(before, after):
    assert fill(before).content.decode() == after


def test_the_decimal_mark_can_be_named():
    assert fill("Login,Lab 3\nione,\n", decimal_mark=",").content == b'Login,Lab 3\nione,"17,25"\n'


def test_an_unknown_code_page_is_passed_through():
    text = "Name;Login;Lab 3\nPaweł Bąk;ione;{}\n"
    assert fill(text.format("").encode("cp1250")).content == text.format("17.25").encode("cp1250")


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("Kim Three,00799,kim@example.edu,5", "No student has"),
        ("Ida One,00799,,5", "not this id"),
        ("Ida One,701,,5", "not this id"),
        ("Ida One,00799,ida@example.edu,5", "student_id differs"),
        ("Ida One,00701,jon@example.edu,5", "different students"),
        ("Jon Twö,,,5", "Several people"),
        ("One, Ida,00701,,5", "more cells"),
        ("Not Yet,00704,,5", "no score yet"),
    ],
)
def test_a_row_in_doubt_is_left_as_it_was_and_reported(row, said):
    marks = [
        *MARKS,
        Mark(Identity("Jon Twö (2)"), 9),
        Mark(Identity("Not Yet", ids={"student_id": "00704"}), None),
    ]
    text = f"Name,Student ID,Email,Lab 3\n{row}\n"
    filled = fill(text, marks)
    assert filled.content.decode() == text
    [unmatched] = filled.unmatched
    assert unmatched.row == 2
    assert said in unmatched.reason
    assert "Ida One" in filled.missing


@pytest.mark.parametrize(
    ("column", "said"),
    [("Lab", "It has 'Login', 'Lab 3"), ("Lab 3", "any of"), ("Login", "who each person is")],
)
def test_the_column_must_be_one_assignments(column, said):
    with pytest.raises(Invalid) as refusal:
        fill("Login,Lab 3 (1),Lab 3 (2)\nione,,\n", column=column)
    assert said in refusal.value.errors["column"]
