import re

import click


def answer_with(monkeypatch, *first):
    """Types these, and then always the first legal move."""
    typed = iter(first)
    monkeypatch.setattr(click, "prompt", lambda text, _: next(typed, None) or re.split("[(,)]", text)[1])


def test_a_person_plays_their_own_upload_leaves_and_comes_back_to_finish(
    eights, log_in, write_bot, monkeypatch
):
    log_in()
    write_bot()
    eights("submit bot.py --name sparring-partner")

    answer_with(monkeypatch, "nonsense", "hint sparring-partner", "quit")
    left = eights("practice sparring-partner counter --rules", '{"target_score": 30}')
    assert "'nonsense' is not a legal move" in left.err
    assert re.search(r"sparring-partner says: (\w\w\S*|draw)\n", left.out)

    answer_with(monkeypatch)
    ended = eights("practice --resume", left.out.split()[-1]).out
    assert "Round 1 is over. Totals: you" in ended
    assert "The game is over. Winner:" in ended
    assert "forfeited" not in ended

    eights("practice --open sparring-partner")
    log_in()
    assert "sparring-partner" in eights("practice --list").out
