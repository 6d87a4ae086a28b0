import time
from datetime import UTC, datetime, timedelta

import click
import pytest

from eights.cli.common import times
from eights.cli.common.times import read_time


@pytest.fixture
def in_berlin():
    """Where the clocks go forward at 02:00 on 2031-03-30, and back at 03:00 on 2031-10-26."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


def test_a_time_is_local_unless_it_has_an_offset_or_counts_from_now():
    assert read_time("2031-05-30 17:00") == datetime(2031, 5, 30, 17).astimezone()
    assert read_time("2031-05-30T17:00+02:00") == datetime(2031, 5, 30, 15, tzinfo=UTC)
    before = datetime.now(UTC)
    assert before <= read_time("+90m") - timedelta(minutes=90) <= datetime.now(UTC)


def test_a_time_that_the_clocks_skip_is_refused(in_berlin):
    with pytest.raises(
        click.BadParameter, match=r"no 02:30 on 2031-03-30.*daylight saving.*2031-03-30 03:30"
    ):
        read_time("2031-03-30 02:30")
    assert read_time("2031-03-30 03:00").isoformat() == "2031-03-30T03:00:00+02:00"
    assert read_time("2031-03-30T02:30+01:00") == datetime(2031, 3, 30, 1, 30, tzinfo=UTC)


def test_a_time_that_comes_twice_is_the_first_and_says_so(in_berlin, capsys):
    assert read_time("2031-10-26 02:30").isoformat() == "2031-10-26T02:30:00+02:00"
    assert "For the second, write 2031-10-26T02:30+01:00" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("now", "typed", "meant"),
    [
        ("2031-03-20T17:00+01:00", "+14d", "2031-04-03T17:00+02:00"),
        ("2031-10-20T17:00+02:00", "+2w", "2031-11-03T17:00+01:00"),
        ("2031-03-29T02:30+01:00", "+1d", "2031-03-30T03:30+02:00"),
        ("2031-03-29T17:00+01:00", "+24h", "2031-03-30T18:00+02:00"),
    ],
)
def test_days_from_now_keep_the_time_of_day_and_hours_do_not(in_berlin, monkeypatch, now, typed, meant):
    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(datetime.fromisoformat(now).timestamp(), tz)

    monkeypatch.setattr(times, "datetime", Stopped)
    assert read_time(typed) == datetime.fromisoformat(meant)
