from pathlib import Path

from tests.support.commands import rows_by_bot


def test_the_starter_bot_is_admitted_without_a_warning_and_beats_random(eights):
    eights("new")
    assert eights("check --json").json == {"status": "ready", "rejection": None, "warnings": []}
    assert (
        rows_by_bot(eights("play bot.py random --games 200 --seed 1 --json"))["bot"]["win_rate_interval"][0]
        > 0.5
    )


def test_new_never_overwrites_a_file(eights):
    Path("mine.py").write_text("precious")
    assert "mine.py exists" in eights("new mine", code=1).err
    assert Path("mine.py").read_text() == "precious"
