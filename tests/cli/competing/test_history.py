import re

from eights.cli.common import reports, terminal
from eights.cli.competing import submit
from eights.client import Standings


def test_an_author_sees_whether_a_version_did_better(eights, log_in, write_bot, monkeypatch):
    monkeypatch.setattr(submit, "_PLACING_SECONDS", 120)
    me = log_in().name
    options = "--baseline random --ladder --games 300 --deadline +1h --seed 1 --json"
    made = eights(f"schedule greedy {options}").json
    assert (made["status"], bool(made["ends_at"])) == ("running", True)
    ladder = made["id"]
    assert "has no rank" in eights("history", ladder, me).out

    def submitted(pick):
        merit = "lambda move: -1 if move.suit or not move.card else view.points(move.card)"
        write_bot(f"return {pick}(view.legal_moves, key={merit})")
        return eights("submit --tournament", ladder).out

    assert "It ranks 2" in submitted("min")
    assert "the same as version 1" in submitted("min")
    assert "points above version 2, which is more than luck" in submitted("max")

    assert [row["version"] for row in eights("history --json", ladder, me).json["items"]] == [1, 2, 3]
    assert "above version 2" in eights("history --limit 2").out
    assert "caught up" in eights("standings").out
    assert "gauntlet ladder" in eights("tournaments").out
    assert "finished" in eights("end --watch", ladder).out


def test_a_ladders_row_shows_its_move_and_its_newest_versions_progress(eights, capsys):
    document = eights("play greedy random --games 40 --seed 1 --json").json
    playing = {"version": 5, "games_done": 400, "games_total": 5900, "earlier_games": 40}
    document["items"][0] |= {"previous_rank": 3, "version": 4, "catching_up": playing}
    terminal.show(reports.standings_table(Standings.from_json(document)))
    shown = capsys.readouterr().out
    assert re.search(r"\(\+2\) 1 +greedy@4\*", shown)
    assert "* greedy@5 has played 400 of 5,900 games." in shown
