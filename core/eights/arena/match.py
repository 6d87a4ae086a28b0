"""Puts bots of any kind at a table."""

from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import blake2b
from time import perf_counter

from eights.arena.blocks import LANES, Block, Table
from eights.arena.chair import Chair
from eights.arena.players import Bot, Player, Sitting, Strikes, never_abandon
from eights.arena.records import Clock, Fault, PlayedGame, Thinking
from eights.arena.stepping import Side
from eights.bots.house import HOUSE_BOTS
from eights.bots.simple import Reflex
from eights.engine.cards import MOVE_IDS, MOVES
from eights.engine.deals import Dealing
from eights.engine.knowledge import sample_game
from eights.engine.rules import Rules
from eights.engine.view import View


class HouseBot:
    is_house = True

    def __init__(self, name: str) -> None:
        self.strategy = HOUSE_BOTS[name].strategy
        self.reflex = self.strategy if isinstance(self.strategy, Reflex) else None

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
    width: int = LANES,
    rotations: range | None = None,
    checkpoint: Callable[[], None] = never_abandon,
    thinking: Sequence[Thinking] = (),
) -> list[PlayedGame]:
    """Play `deals` in every rotation, or in `rotations`, `width` games at a time. Returns games by number.

    Each bot's time is added to its `thinking`, if given.
    """
    table = Table(range(len(bots)), dealing, deals, attempt)
    block = Block(bots, [table], rules, clock, checkpoint=checkpoint, thinking=thinking)
    return block.play(width, rotations=rotations)[0]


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
    chair.offered = [MOVE_IDS[move] for move in view.legal_moves]
    chair.turns_before = view.turn - 1
    return chair
