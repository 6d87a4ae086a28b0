from pathlib import Path

from tests.support.commands import rows_by_bot


def test_a_broken_bots_matches_are_cut_short_and_the_others_are_played_out(eights):
    Path("bot.py").write_text("def play(view)")
    run = eights("play bot.py greedy random --games 100 --in-process --json", code=1)
    assert {name: row["games"] for name, row in rows_by_bot(run).items()} == {
        "bot": 16,
        "greedy": 108,
        "random": 108,
    }
    assert "bot forfeited most of its first games" in run.err


def test_a_bot_that_seldom_forfeits_plays_every_game(eights, write_bot):
    write_bot("assert view.turn > 1 or random.random() > 0.2", top="import random")
    row = rows_by_bot(eights("play --games 40 --seed 1 --in-process --json", code=1))["bot"]
    assert row["games"] == 40
    assert row["fault_count"] > 0
