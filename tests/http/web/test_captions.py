"""A caption says why a card moved, and what it says agrees with the engine."""

import re

import pytest

from eights_service.http.web.games.captions import captions_of
from eights_service.http.web.games.frames import frames_of
from tests.http.web.test_frames import ODD_RULES, positions

NAMES = ["Ann", "Ben", "Cas"]


def told(ruleset, public=False):
    """Each event of some rounds, with its caption and the engine's view just after it, if a move was due."""
    for record, rules, seen in positions(ODD_RULES.get(ruleset, ruleset), len(NAMES)):
        captions = captions_of(record, frames_of(record, rules), rules, NAMES, public=public)
        for done, event in enumerate(record.events, 1):
            yield event, captions[done], seen[done][0] if done in seen else None


@pytest.mark.parametrize(
    ("ruleset", "reason"),
    [
        ("pesten", "as a penalty for not calling the last card"),
        ("pesten", "as a penalty for finishing on a special card"),
        ("pesten", r"plays the (7|king) of \w+, and may play again"),
        ("pesten", r"which passes on the debt of 2: \w+ owes (4|7) cards"),
        ("pesten", r"owed for (the 2 of \w+|a joker), and keeps the turn"),
        ("pesten", r"loses a turn to the 8 of"),
        ("zimbabwe", r"plays the ace of \w+, which blocks the debt of (2|5)"),
        ("zimbabwe", r"owed for a joker: 4 more to take"),
        ("zimbabwe", r"owed for the 2 of \w+, and loses the turn"),
        ("zimbabwe", r"turns the direction with the jack of"),
        ("classic", "passes after drawing 5 cards"),
        ("dry-stock", "passes, with nothing left to draw"),
    ],
)
def test_a_caption_gives_the_reason(ruleset, reason):
    assert any(re.search(reason, caption) for _, caption, _ in told(ruleset))


@pytest.mark.parametrize("ruleset", ["pesten", "zimbabwe", "runs-of-draw-cards", "huge-debts"])
def test_a_debt_or_another_turn_that_a_caption_tells_of_is_the_engines(ruleset):
    debts = 0
    for event, caption, view in told(ruleset):
        if view and (owed := re.search(r"(\w+) owes (\d+)", caption)):
            assert (owed[1], int(owed[2])) == (NAMES[view.seat], view.debt)
            debts += 1
        elif view:
            assert not view.debt or event.type == "reshuffle", caption
        if view and "may play again" in caption:
            assert view.seat == event.seat
    assert debts


def test_a_public_caption_names_no_card_that_was_taken():
    taking = [text for event, text, _ in told("pesten", public=True) if event.type in ("draw", "penalty")]
    assert {re.match(r"\w+ (\w+ \w+ \w+)", text)[1] for text in taking} == {"draws a card", "takes a card"}
