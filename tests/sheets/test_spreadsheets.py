import csv
import io
from itertools import count

import pytest

from eights_service.sheets.spreadsheets import stream_csv


def read_back(*cells):
    content = b"".join(stream_csv(["name"], [cells]))
    assert content.startswith(b"\xef\xbb\xbfname\r\n")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t1", "\r1", "\uff1d1+1"])
def test_text_is_never_a_formula(text):
    assert read_back(text) == [f"'{text}"]


@pytest.mark.parametrize(
    "text",
    ["007", "1.10", "1e5", "3-12", "2031-05-30", "12:30", "MARCH1", "sept-2", "2dec", "True", "1" * 16],
)
def test_text_is_never_turned_into_a_number_or_a_date(text):
    assert read_back(text) == [f"'{text}"]


@pytest.mark.parametrize("text", ["20310042", "May", "marco1", "8-ball", "v1.10", "2031-05-30T17:00:00Z"])
def test_text_that_excel_keeps_is_not_marked(text):
    assert read_back(text) == [text]


def test_other_text_and_numbers_are_kept_as_they_are():
    assert read_back('Zoë, "the"\nbest', -12.5, None, "a=b") == ['Zoë, "the"\nbest', "-12.5", "", "a=b"]


def test_rows_are_read_only_as_they_are_sent():
    assert next(stream_csv(["n"], ([number] for number in count()))).startswith(
        b"\xef\xbb\xbfn\r\n0\r\n1\r\n"
    )
