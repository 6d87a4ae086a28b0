"""Decides whether a new version of a bot, of any kind, is fit to play."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from eights.arena.match import HouseBot, ask, play_deals
from eights.arena.players import Bot, never_abandon
from eights.arena.records import Cause, Clock, Fault, Thinking
from eights.arena.uploads import ON_LOADING, LoggedBot, UploadedBot
from eights.engine.deals import Dealing
from eights.engine.rules import Rules
from eights.engine.rulesets import RULESETS
from eights.engine.view import View

SLOW_LOAD_SECONDS = 0.005

_SEED = "ad" * 32
"""Fixed, so that `eights check` and a server put the same positions to a bot."""
_SHOWN_FIELDS = (
    "hand",
    "top_card",
    "suit",
    "legal_moves",
    "hand_sizes",
    "stock_size",
    "drawn",
    "debt",
    "round",
)


@dataclass(frozen=True, slots=True)
class Admission:
    ready: bool
    rejection: str | None = None
    warnings: tuple[str, ...] = ()
    fault: Fault | None = field(default=None, compare=False)
    """The one that rejected it."""


def admit(
    bot: Bot,
    clock: Clock,
    *,
    slow: bool = False,
    checkpoint: Callable[[], None] = never_abandon,
    thinking: Thinking | None = None,
) -> Admission:
    """A fault under classic rules rejects the bot, and one under another ruleset earns a warning.

    A `slow` bot is asked for four moves and plays no games. Its time is added to `thinking`.
    """
    trial = _Trial(bot, clock, checkpoint, thinking or Thinking())
    with bot.in_one_process() if isinstance(bot, UploadedBot) else nullcontext():
        if fault := next(trial.classic_faults(slow=slow), None):
            return Admission(ready=False, rejection=_report(fault), fault=fault)
        warnings = [] if slow else [*trial.ruleset_warnings()]
    if isinstance(bot, LoggedBot) and bot.load_seconds > SLOW_LOAD_SECONDS:
        warnings.append(
            f"Its files take {bot.load_seconds * 1000:.0f} ms to run, and they run afresh for every game, "
            f"out of that game's time bank. {bot.bundle.language.load_advice}"
        )
    return Admission(ready=True, warnings=tuple(warnings))


@dataclass(frozen=True)
class _Trial:
    bot: Bot
    clock: Clock
    checkpoint: Callable[[], None]
    thinking: Thinking

    def classic_faults(self, *, slow: bool) -> Iterator[Fault]:
        """The cheapest tests come first, and no more is played than the caller takes."""
        yield from self._ask([View.of("2C 7H KD 8S 4S", "7D")])
        yield from self._ask(_awkward_positions())
        if not slow:
            yield from self._play(Rules(), seats=2, deals=2)
            yield from self._play(_one_round(Rules()), seats=4, deals=1)

    def ruleset_warnings(self) -> Iterator[str]:
        """One warning for each distinct mistake, naming the rulesets in which it showed."""
        found: dict[object, tuple[Fault, list[str]]] = {}
        for name, ruleset in RULESETS.items():
            if name != "classic" and (fault := next(self._play(_one_round(ruleset.rules), 2, deals=2), None)):
                kind = fault.cause if fault.cause is Cause.ILLEGAL_MOVE else fault.message
                found.setdefault(kind, (fault, []))[1].append(name)
                if fault.cause is Cause.UNREACHABLE:
                    break
        for fault, names in found.values():
            yield f"It forfeited a game under {', '.join(names)}. {_report(fault)}"

    def _ask(self, views: Sequence[View]) -> Iterator[Fault]:
        answers = ask(self.bot, views, self.clock, checkpoint=self.checkpoint, thinking=self.thinking)
        yield from (answer for answer in answers if isinstance(answer, Fault))

    def _play(self, rules: Rules, seats: int, deals: int) -> Iterator[Fault]:
        bots = [self.bot, *[HouseBot("greedy")] * (seats - 1)]
        # Fresh cards for every game: they show more positions, and an endpoint may remember.
        dealing = Dealing(_SEED, [f"seat {seat}" for seat in range(seats)], duplicate=False)
        thinking = [self.thinking, *(Thinking() for _ in bots[1:])]
        games = play_deals(
            bots, dealing, range(deals), rules, self.clock, checkpoint=self.checkpoint, thinking=thinking
        )
        yield from (fault for game in games for fault in game.faults)


def _awkward_positions() -> list[View]:
    return [
        _reached("8C 8H", "KD", stock_size=30),
        _reached("3H 9H QS", "8C", suit="H", stock_size=0),
        _reached(
            "AC 2C 3C 4C 5C 6C 8C 9C TC JC AD 2D 3D 8D QD KD 2H 4H 6H TH QH 3S 5S 9S KS", "9D", stock_size=12
        ),
    ]


def _reached(hand: str, top_card: str, *, stock_size: int, suit: str | None = None) -> View:
    """A two-seat position whose history accounts for every discard, as a bot that counts cards expects."""
    held = hand.split()
    others = [card for card in Rules().deck if card not in held and card != top_card]
    others.sort(key=lambda card: card.rank == "8")
    opponent_holds = 4
    starter, *discards = others[: len(others) - stock_size - opponent_holds]
    mine, theirs = discards[: len(discards) // 2], [*discards[len(discards) // 2 :], top_card]
    dealt = Rules().hand_size
    history: list[dict[str, Any]] = [
        *({"type": "draw", "seat": 0, "card": card} for card in [*mine, *held][dealt:]),
        *({"type": "draw", "seat": 1} for _ in range(len(theirs) + opponent_holds - dealt)),
        *({"type": "play", "seat": 0, "card": card} for card in mine),
        *({"type": "play", "seat": 1, "card": card} for card in theirs),
    ]
    if suit:
        history[-1]["suit"] = suit
    return View.of(
        held,
        top_card,
        suit=suit or top_card[1],
        hand_sizes=[len(held), opponent_holds],
        stock_size=stock_size,
        starter=starter,
        history=history,
    )


def _one_round(rules: Rules) -> Rules:
    return rules.with_options({"target_score": 1}) if rules.target_score else rules


def _report(fault: Fault) -> str:
    if fault.message.startswith(ON_LOADING) or fault.cause is Cause.UNREACHABLE:
        return fault.message
    shown = ", ".join(f"{name}: {_plain(fault.view[name])}" for name in _SHOWN_FIELDS)
    answer = "" if fault.answer is None else f"\nIts answer: {fault.answer}"
    return f"{fault.message}\nThe view: {shown}{answer}"


def _plain(value: object) -> str:
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
