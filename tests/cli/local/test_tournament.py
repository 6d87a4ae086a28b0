import json
import re
from pathlib import Path

import pytest

from eights.client import Replay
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


@pytest.mark.parametrize(
    "options",
    [
        "greedy random counter --games 20",
        "greedy random counter --table-size 3 --games 10 --ruleset pesten",
        "counter random --baseline greedy --games 20",
        "random greedy --format duel --margin 0.1",
        "random counter greedy --format knockout --games 6",
    ],
)
def test_a_format_gives_the_same_games_and_standings_here_as_on_a_server(eights, log_in, options):
    log_in()
    there = eights(f"schedule {options} --seed same --watch --json").json
    eights("export", there["tournament"], "games", "-o", "there.jsonl")
    here = eights(f"play {options} --seed same --export here.jsonl --json").json
    served_only = {"version": 1, "previous_rank": None, "catching_up": None}
    assert [row | served_only for row in here["items"]] == there["items"]
    assert here["first_place"] == there["first_place"]

    def games(file):
        read = [Replay.from_json(json.loads(line)) for line in Path(file).read_text().splitlines()]
        elsewhere = dict.fromkeys(["id", "tournament", "match"])
        games = (game.json | elsewhere | {"seats": [seat.bot for seat in game.seats]} for game in read)
        return sorted(json.dumps(game, sort_keys=True) for game in games)

    assert games("here.jsonl") == games("there.jsonl")


def test_a_duel_stops_as_soon_as_it_knows(eights):
    run = eights("play random greedy --format duel --seed 1 --json")
    assert run.json["verdict"]["winner"]["bot"] == "greedy"
    assert rows_by_bot(run)["greedy"]["games"] < 2000
    assert "No verdict" in eights("play random greedy --format duel --games 4").out


def test_a_gauntlet_gives_twins_the_same_mark_and_ranks_no_baseline(eights):
    rows = rows_by_bot(eights("play random random --format gauntlet --games 40 --json"))
    assert rows.keys() == {"random", "random-2"}
    assert rows["random"] | {"bot": "random-2"} == rows["random-2"]


def test_level_twins_in_a_knockout_play_extra_deals_and_the_better_seeded_goes_through(eights):
    run = eights("play greedy greedy --format knockout --games 4 --json")
    assert [(row["rank"], row["bot"], row["games"]) for row in run.json["items"]] == [
        (1, "greedy", 34),
        (2, "greedy-2", 34),
    ]


def test_a_knockout_shows_its_bracket(eights):
    command = "play greedy counter random --format knockout --games 40 --seed 1"
    shown, document = eights(command).out, eights(command, "--json").json
    assert re.search(r"Semi-finals +\(1\) greedy +greedy \(a bye\)", shown)
    assert re.search(r"Final +\(1\) greedy v \(2\) counter +\d+-\d+ ", shown)
    [final] = document["bracket"]["stages"][-1]["pairings"]
    assert final["winner"] == {"bot": document["items"][0]["bot"], "version": None}
