import itertools

import pytest

from eights_service.http.web.names import short_names


@pytest.mark.parametrize(
    "names",
    [
        [f"introduction-to-programming-group-{number}" for number in range(1, 26)],
        [f"{number}-introduction-to-programming-group" for number in range(25)],
        [f"the-very-best-team-{word}-of-the-whole-evening" for word in ("alpha", "alps", "beta")],
        [f"first-year-students-{a}-monday-morning-{b}-final" for a, b in itertools.product("abc", "xyz")],
        ["a" * length for length in range(60, 65)],
        ["abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnopqrstuvwxyz2"],
    ],
    ids=lambda names: names[0][:20],
)
def test_long_names_fit_and_can_be_told_apart(names):
    short = short_names(names, 20)
    assert len({short[name] for name in names}) == len(names)
    assert max(map(len, short.values())) <= 20


def test_a_short_name_stays_whole_and_a_number_is_not_split():
    short = short_names(["mine", *(f"introduction-to-programming-{number}" for number in (11, 12))], 14)
    assert list(short.values()) == ["mine", "introductio…11", "introductio…12"]


def test_a_wide_letter_counts_twice():
    assert list(short_names([f"清华大学计算机系人工智能第{n}队" for n in "一二"], 14).values()) == [
        "清华大…第一队",
        "清华大…第二队",
    ]
