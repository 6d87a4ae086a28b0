import json

import pytest

from eights.arena.match import play_deals
from eights.arena.records import Clock
from eights.arena.turns import ALWAYS_SENT, OPTIONAL, choose_fields, write_turn
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS


class Comparer:
    """A bot that holds each turn's text against its view."""

    turns = 0

    def sit(self, sitting):
        return self

    def choose(self, chairs):
        for chair in chairs:
            expected = chair.view().to_json()
            del expected["rules"]
            assert json.loads(write_turn(chair.pack())) == expected
            name = OPTIONAL[self.turns % len(OPTIONAL)]
            chosen = json.loads(write_turn(chair.pack(), choose_fields([name, "game"])))
            assert chosen == {each: expected[each] for each in (*ALWAYS_SENT, name)}
            self.turns += 1
            chair.play(chair.legal[self.turns % len(chair.legal)])

    def close(self):
        pass


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_turns_json_is_its_view_without_the_rules(ruleset):
    bot = Comparer()
    play_deals([bot] * 3, Dealing("seed", ["a@1", "b@1", "c@1"]), range(2), RULESETS[ruleset].rules, Clock())
    assert bot.turns > 20
