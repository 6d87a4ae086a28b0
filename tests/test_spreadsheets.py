import csv
import io
from itertools import count

import pytest

from eights_service.spreadsheets import stream_csv


def read_back(*cells):
    content = b"".join(stream_csv(["name"], [cells]))
    assert content.startswith(b"\xef\xbb\xbfname\r\n")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t1", "\r1", "\uff1d1+1"])
def test_text_is_never_a_formula(text):
    assert read_back(text) == [f"'{text}"]


def test_other_text_and_numbers_are_kept_as_they_are():
    assert read_back('Zoë, "the"\nbest', -12.5, None, "a=b") == ['Zoë, "the"\nbest', "-12.5", "", "a=b"]


def test_rows_are_read_only_as_they_are_sent():
    assert next(stream_csv(["n"], ([number] for number in count()))).startswith(
        b"\xef\xbb\xbfn\r\n0\r\n1\r\n"
    )
