"""A recorded round of each ruleset. A change here changes what a released seed deals, or the rules.

To record a new ruleset: python -m tests.engine.test_transcripts NAME
"""

import sys
import textwrap
from pathlib import Path

import pytest

from eights import Game
from eights.engine.rulesets import RULESETS
from tests.support.positions import event_text

FOLDER = Path(__file__).parent / "transcripts"
LONGEST = 70


def transcript(name, seed):
    game = Game(3, name, seed)
    while game.round == 1 and not game.over:
        moves = game.legal_moves()
        game.apply(moves[len(game.view().history) % len(moves)])
    played = game.rounds()[0]
    events = ", ".join(event_text(event).replace(" ", "_") for event in played.events)
    lines = [f"seed {seed}", f"dealer {played.dealer}"]
    lines += [f"hand {seat}: {' '.join(hand)}" for seat, hand in enumerate(played.hands)]
    lines += [f"starter {played.starter}", textwrap.fill(events, 100).replace("_", " ")]
    return "\n".join([*lines, f"{played.ending}, points {list(played.points)}\n"]), played


@pytest.mark.parametrize("name", RULESETS)
def test_each_ruleset_plays_as_its_transcript(name):
    recorded = (FOLDER / f"{name}.txt").read_text()
    assert transcript(name, int(recorded.split()[1]))[0] == recorded


def test_there_is_one_transcript_for_each_ruleset():
    assert {path.stem for path in FOLDER.iterdir()} == set(RULESETS)


def record(name):
    """Of many short rounds, keep the one that shows the most kinds of event."""

    def variety(candidate):
        events = candidate[1].events
        return len(events) <= LONGEST, len({(event.type, *event) for event in events})

    (FOLDER / f"{name}.txt").write_text(max((transcript(name, seed) for seed in range(200)), key=variety)[0])


if __name__ == "__main__":
    for ruleset in sys.argv[1:]:
        record(ruleset)
