"""Puts bots of any kind at a table."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from hashlib import blake2b
from operator import attrgetter
from time import perf_counter

from eights.arena.chair import Chair
from eights.arena.players import Bot, Player, Sitting, Strikes, never_abandon
from eights.arena.records import Clock, Fault, PlayedGame, Thinking
from eights.arena.stepping import Deals, Side, Stepper
from eights.bots.house import HOUSE_BOTS
from eights.bots.simple import Reflex
from eights.engine.cards import MOVE_IDS, MOVES
from eights.engine.deals import Dealing
from eights.engine.knowledge import sample_game
from eights.engine.rules import Rules
from eights.engine.tables import tables_for
from eights.engine.view import View


class HouseBot:
    is_house = True

    def __init__(self, name: str) -> None:
        self.strategy = HOUSE_BOTS[name].strategy

    def sit(self, sitting: Sitting) -> Player:
        return _HousePlayer(self, sitting)


class _HousePlayer:
    def __init__(self, bot: HouseBot, sitting: Sitting) -> None:
        self._strategy = bot.strategy
        self._sitting = sitting

    def choose(self, chairs: list[Chair]) -> None:
        for chair in chairs:
            self._sitting.checkpoint()
            if isinstance(self._strategy, Reflex):
                chair.play(self._strategy.choose(chair.game.round, chair.dice))
            else:
                began = perf_counter()
                chair.play(self._strategy(chair.view(), chair.dice))
                self._sitting.add_move(perf_counter() - began)

    def close(self) -> None:
        """It holds nothing."""


def play_deals(
    bots: Sequence[Bot],
    dealing: Dealing,
    deals: range,
    rules: Rules,
    clock: Clock,
    *,
    attempt: int = 0,
    width: int = 64,
    rotations: range | None = None,
    checkpoint: Callable[[], None] = never_abandon,
    thinking: Sequence[Thinking] = (),
) -> list[PlayedGame]:
    """Play `deals` in every rotation, or in `rotations`, `width` games at a time. Returns games by number.

    Each rotation has its own players, so no bot meets a deal twice with its memory intact. Each bot's time
    is added to its `thinking`, if given.
    """
    rules.check_table(len(bots))
    attempt = 0 if dealing.duplicate else attempt
    sittings = [
        Sitting(rules, len(bots), clock, Strikes(), checkpoint, each)
        for each in thinking or [Thinking() for _ in bots]
    ]
    dealt = Deals(tables_for(rules), dealing, list(deals), attempt)
    games: list[PlayedGame] = []
    for number in rotations or range(len(bots)):
        with ExitStack() as seated:
            sides = [
                _side_of(bot, seated.enter_context(closing(bot.sit(sitting))), sitting.strikes)
                for bot, sitting in zip(bots, sittings, strict=True)
            ]
            games += Stepper(sides, checkpoint).play(dealt.games(number), width)
    return sorted(games, key=attrgetter("deal", "rotation"))


def _side_of(bot: Bot, player: Player, strikes: Strikes) -> Side:
    reflex = bot.strategy if isinstance(bot, HouseBot) and isinstance(bot.strategy, Reflex) else None
    return Side(player, strikes, reflex, is_house=getattr(bot, "is_house", False))


def ask(
    bot: Bot,
    views: Sequence[View],
    clock: Clock,
    *,
    checkpoint: Callable[[], None] = never_abandon,
    thinking: Thinking | None = None,
) -> list[str | Fault]:
    """Put positions to a bot, each in a new game. They share their rules and their number of seats."""
    if not views:
        return []
    chairs = [_chair_at(view, lane) for lane, view in enumerate(views)]
    sitting = Sitting(
        views[0].rules, len(views[0].hand_sizes), clock, Strikes(), checkpoint, thinking or Thinking()
    )
    with closing(bot.sit(sitting)) as player:
        side = Side(player, sitting.strikes)
        side.waiting = chairs
        return [chair.fault or MOVES[chair.move] for chair in side.ask()]


def _chair_at(view: View, lane: int) -> Chair:
    key = blake2b(f"{view!r} {lane}".encode(), digest_size=32).digest()
    chair = Chair(sample_game(view, key), lane, view.seat, key)
    chair.ask()
    chair.legal = [MOVE_IDS[move] for move in view.legal_moves]
    chair.turns_before = view.turn - 1
    return chair
