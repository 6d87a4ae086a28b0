import gzip
import json
import random
from collections import Counter

import pytest

from eights.arena.functions import FunctionBot
from eights.arena.match import play_deals
from eights.arena.records import Clock
from eights.client import Replay
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS
from eights.engine.stored import stored_rounds
from eights.learning import read_choices


def exported(ruleset, seats=3, answer=None):
    """Replays as an export has them, and each view, move and bot as the arena had them."""
    luck, asked, rules = random.Random(1), [], RULESETS[ruleset].rules

    def bot(name):
        def play(view):
            move = (answer and answer(name, view)) or luck.choice(view.legal_moves)
            asked.append((name, view.to_json() | {"game": None}, move))
            return move

        return FunctionBot(play)

    names = [f"bot{number}" for number in range(seats)]
    games = play_deals(list(map(bot, names)), Dealing("seed", names), range(1), rules, Clock(), width=1)
    replays = []
    for game in games:
        rounds, totals = [], [0] * seats
        for played in stored_rounds(game.replay, rules):
            totals = [total + points for total, points in zip(totals, played.points, strict=True)]
            rounds.append({**played.to_json(), "totals": totals})
        replays.append(
            {
                **{"id": f"1-{game.number}", "tournament": "t", "match": "1", "counts": True},
                **{"deal": 0, "rotation": game.rotation, "attempt": 0, "totals": totals},
                "seats": [{"bot": names[place], "version": 1} for place in game.seating],
                "winner_seats": game.winner_seats,
                "faults": [
                    {"seat": f.seat, "round": f.round, "event": f.event, "cause": f.cause}
                    for f in game.faults
                ],
                "rules": rules.to_json(),
                "rounds": rounds,
            }
        )
    return json.loads(json.dumps(replays)), asked


def plain(choices):
    return [(view.to_json() | {"game": None}, move) for view, move, _ in choices]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_they_are_just_the_views_that_the_bots_had_and_the_moves_that_they_made(ruleset):
    replays, asked = exported(ruleset)
    assert plain(read_choices(replays)) == [(view, move) for _, view, move in asked]


def test_one_bots_choices_carry_its_share_of_each_win():
    replays, asked = exported("classic")

    choices = list(read_choices(replays, bot="BOT1@1"))

    assert plain(choices) == [(view, move) for name, view, move in asked if name == "bot1"]
    won = {game["id"]: float(game["seats"][game["winner_seats"][0]]["bot"] == "bot1") for game in replays}
    assert {view.game: outcome for view, _, outcome in choices} == won
    assert set(won.values()) == {0, 1}
    assert list(read_choices(replays, bot="bot1@2")) == []


def test_a_stand_ins_moves_are_nobodys_choices():
    replays, asked = exported(
        "classic", answer=lambda name, view: name == "bot0" and view.turn == 3 and "KS:H"
    )
    assert plain(read_choices(replays)) == [(view, move) for _, view, move in asked if move != "KS:H"]
    assert Counter(view.game for view, _, _ in read_choices(replays, "bot0")) == {
        "1-0": 2,
        "1-1": 2,
        "1-2": 2,
    }


def test_a_file_reads_the_same_however_it_was_saved_and_so_do_lines_and_the_clients_replays(tmp_path):
    replays, _ = exported("classic", seats=2)
    text, wanted = "".join(json.dumps(game) + "\n" for game in replays), plain(read_choices(replays))
    windows = text.replace("\n", "\r\n\r\n")
    for content in (
        text.encode(),
        gzip.compress(text.encode()),
        windows.encode("utf-16"),
        windows.encode("utf-8-sig"),
    ):
        (tmp_path / "games").write_bytes(content)
        assert plain(read_choices(tmp_path / "games")) == wanted
    assert plain(read_choices(text.encode().splitlines())) == wanted
    assert plain(read_choices(map(Replay.from_json, replays))) == wanted


def test_it_reads_no_further_than_is_taken_and_names_a_line_that_is_wrong():
    [game, _], _ = exported("classic", seats=2)
    sheet = {**game, "rounds": [{"dealer": 0}]}
    assert next(read_choices([game, "nonsense"])).view.turn == 1
    for wrong, cause in ("{", "Expecting"), (sheet, "'hands' is missing"), ("[1]", ""):
        with pytest.raises(ValueError, match=f"line 2 is not a game's replay: .*{cause}"):
            list(read_choices([game, wrong]))


def test_a_gzipped_file_that_is_cut_short_is_named(tmp_path):
    (path := tmp_path / "games.jsonl.gz").write_bytes(gzip.compress(b"\n" * 100)[:-6])
    with pytest.raises(ValueError, match=r"games\.jsonl\.gz is cut short"):
        list(read_choices(path))
