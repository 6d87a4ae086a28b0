import re

import pytest

from eights.engine.rulesets import RULESETS


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_game_is_told_with_every_card_and_its_winner(eights, ruleset):
    command = f"play greedy random counter --table-size 3 --show --seed 3 --ruleset {ruleset}"
    told, game = eights(command).out, eights(command, "--json").json
    events = [event for played in game["rounds"] for event in played["events"]]
    assert re.findall(r"(?:plays|adds) (\w\w)", told) == [e["card"] for e in events if e["type"] == "play"]
    assert told.count("[]") >= sum(played["ending"] == "out" for played in game["rounds"])
    assert game["seats"][game["winner_seats"][0]]["bot"] in told.splitlines()[-2]


def test_a_told_game_marks_a_forfeit_where_it_happened(eights, write_bot):
    write_bot("assert view.turn < 2")
    told = eights("play bot.py --show --seed 1 --in-process", code=1).out
    assert told.count("forfeits (exception)") == 1
    assert "greedy wins." in told
