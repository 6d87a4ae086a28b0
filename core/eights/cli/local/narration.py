"""Tells one game move by move, with every hand on show."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from eights.arena.records import Fault, PlayedGame
from eights.cli.common import terminal
from eights.engine.cards import CARD_IDS
from eights.engine.events import Event
from eights.engine.replay import RoundReplay
from eights.engine.rules import Rules
from eights.engine.stored import stored_rounds

_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_ACTIONS = {"pass": "passes", "skip": "is skipped", "reverse": "turns the direction"}
_DRAWS = {"draw": "draws", "penalty": "has to take"}
_ENDINGS = {
    "out": "A hand is empty",
    "blocked": "Nobody can move",
    "capped": "The round has gone on too long",
}
_ACTION_WIDTH = 30


def narrate(game: PlayedGame, rules: Rules, names: Sequence[str]) -> Iterator[Text]:
    """The game's lines. `names` are by seat."""
    totals = [0] * len(names)
    for number, played in enumerate(stored_rounds(game.replay, rules), 1):
        yield terminal.plain(
            f"Round {number}: {names[played.dealer]} deals and turns {played.starter}", "bold"
        )
        yield from _moves(played, names, [fault for fault in game.faults if fault.round == number])
        totals = [total + points for total, points in zip(totals, played.points, strict=True)]
        scores = zip(names, played.points, totals, strict=True)
        sheet = ", ".join(f"{name} +{points} = {total}" for name, points, total in scores)
        yield terminal.plain(f"  {_ENDINGS[played.ending]}: {sheet}\n", "cyan")
    winners = [names[seat] for seat in game.winner_seats]
    outcome = "wins" if len(winners) < 2 else "share the win"
    yield terminal.plain(f"{' and '.join(winners) or 'Nobody'} {outcome}.", "bold")


def _moves(played: RoundReplay, names: Sequence[str], faults: list[Fault]) -> Iterator[Text]:
    hands = [list(hand) for hand in played.hands]
    width = max(map(len, names))

    def line(seat: int, action: str, style: str = "") -> Text:
        hand = " ".join(sorted(hands[seat], key=CARD_IDS.__getitem__))
        told = terminal.plain(f"  {names[seat]:<{width}}  {action:<{_ACTION_WIDTH}}", style)
        return told + terminal.plain(f" [{hand}]", "dim")

    def cards_taken_together(numbered: tuple[int, Event]) -> object:
        place, event = numbered
        faults_before = sum(fault.event <= place for fault in faults)
        return (event.type, event.seat, faults_before) if event.type in _DRAWS else place

    yield from (line(seat, "is dealt") for seat in range(len(names)))
    for _, group in groupby(enumerate(played.events), cards_taken_together):
        places, events = zip(*group, strict=True)
        for fault in faults:
            if fault.event == places[0]:
                yield line(fault.seat, f"forfeits ({fault.cause})", "red")
        event, cards = events[0], [event.card for event in events]
        if event.type == "reshuffle":
            yield terminal.plain("  The discards are shuffled into a new stock", "dim")
        elif event.type in _DRAWS:
            hands[event.seat] += cards
            yield line(event.seat, f"{_DRAWS[event.type]} {' '.join(cards)}")
        elif event.type == "play":
            hands[event.seat].remove(event.card)
            yield line(event.seat, _play(event))
        else:
            yield line(event.seat, _ACTIONS[event.type])


def _play(event: Event) -> str:
    naming = f", names {_SUITS[event.suit]}" if event.suit else ""
    return (
        f"{'adds' if event.run else 'plays'} {event.card}{naming}{', last card!' if event.announced else ''}"
    )
