from datetime import UTC, datetime, timedelta

from eights.cli.common.times import read_time


def test_a_time_is_local_unless_it_has_an_offset_or_counts_from_now():
    assert read_time("2031-05-30 17:00") == datetime(2031, 5, 30, 17).astimezone()
    assert read_time("2031-05-30T17:00+02:00") == datetime(2031, 5, 30, 15, tzinfo=UTC)
    before = datetime.now(UTC)
    assert before <= read_time("+90m") - timedelta(minutes=90) <= datetime.now(UTC)
