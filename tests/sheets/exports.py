"""Gradebooks laid out as each course system exports them, with placeholders for people."""

import csv
import io
from dataclasses import dataclass

from openpyxl import Workbook


@dataclass(frozen=True)
class Export:
    text: str
    people: list
    """Each as (name, email, ids)."""
    encoding: str = "utf-8"
    delimiter: str = ","

    @property
    def content(self):
        return self.filled("", "")

    @property
    def rows(self):
        return list(csv.reader(io.StringIO(self.text.format("", "")), delimiter=self.delimiter))

    def filled(self, first, second):
        """With the two students' marks for Lab 3."""
        return self.text.format(first, second).encode(self.encoding)


def workbook_of(*sheets, formats=None):
    book = Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append([cell if cell != "" else None for cell in row])
    for cell, pattern in (formats or {}).items():
        book.active[cell].number_format = pattern
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


IDA = {"student_id": "00701", "login": "ione"}
JON = {"student_id": "00702", "login": "jtwo"}

EXPORTS = {
    "canvas": Export(
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 30 (87),Lab 3 (88),Final Score\n"
        ",,,,,,Manual Posting,\n"
        "    Points Possible,,,,,5.00,20.00,(read only)\n"
        '"One, Ida",51,00701,ione,"A, B",4.50,{},90.00\n'
        '"Twö, Jon",52,00702,jtwo,A,EX,{},\n'
        f'"Studierende, Test",59,,{"5e" * 20},A,,,\n',
        [("One, Ida", None, IDA | {"lms_id": "51"}), ("Twö, Jon", None, JON | {"lms_id": "52"})],
        "utf-8-sig",
    ),
    "canvas's class roster": Export(
        "Student Name,Student ID,Student SIS ID,Email,Section Name,Lab 3\n"
        "Ida One,51,00701,ida@example.edu,A,{}\n"
        "Jon Twö,52,,jon@example.edu,A,{}\n",
        [
            ("Ida One", "ida@example.edu", {"student_id": "00701", "lms_id": "51"}),
            ("Jon Twö", "jon@example.edu", {"lms_id": "52"}),
        ],
    ),
    "moodle": Export(
        '"First name","Last name","ID number",Institution,"Email address","Assignment: Lab 3 (Real)",'
        '"Last downloaded from this course"\n'
        "Ida,One,00701,,ida@example.edu,{},1930000000\n"
        "Jon,Twö,,,jon@example.edu,{},1930000000\n",
        [("Ida One", "ida@example.edu", {"student_id": "00701"}), ("Jon Twö", "jon@example.edu", {})],
    ),
    "moodle's grading worksheet": Export(
        'Identifier,"Full name","Email address",Status,"Lab 3","Feedback comments"\r\n'
        '"Participant 8","Ida One",ida@example.edu,"No submission",{},"Line one,\r\n""two"""\r\n'
        '"Participant 9","Jon Twö",jon@example.edu,"No submission",{},\r\n',
        [("Ida One", "ida@example.edu", {}), ("Jon Twö", "jon@example.edu", {})],
        "cp1252",
    ),
    "blackboard": Export(
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Availability"\t'
        '"Lab 3 [Total Pts: 20 Score] |904"\r\n'
        '"One"\t"Ida"\t"ione"\t"00701"\t"Yes"\t"{}"\r\n'
        '"Twö"\t"Jon"\t"jtwo"\t"00702"\t"Yes"\t"{}"\r\n'
        '"Three_PreviewUser"\t"Kim"\t"kthree_previewuser"\t""\t"Yes"\t""',
        [("Ida One", None, IDA), ("Jon Twö", None, JON)],
        "utf-16",
        "\t",
    ),
    "brightspace": Export(
        "OrgDefinedId,Username,Lab 3 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\r\n"
        "#00701,#ione,{},#\r\n"
        "#00702,#jtwo,{},#\r\n",
        [("ione", None, IDA), ("jtwo", None, JON)],
    ),
    "google classroom": Export(
        "Last Name,First Name,Email Address,Lab 3\n"
        "Date,,,5-May-2031\n"
        "Points,,,20\n"
        "One,Ida,ida@example.edu,{}\n"
        "Twö,Jon,jon@example.edu,{}\n",
        [("Ida One", "ida@example.edu", {}), ("Jon Twö", "jon@example.edu", {})],
    ),
    "github classroom": Export(
        '"identifier","github_username","github_id","name","Lab 3"\n'
        '"00701","ida-codes","31","","{}"\n'
        '"jon@example.edu","","","Jon Twö","{}"\n',
        [("00701", None, {"student_id": "00701", "github": "ida-codes"}), ("Jon Twö", "jon@example.edu", {})],
    ),
}
