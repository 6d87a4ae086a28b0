"""Plays the games of a piece and its companions, and measures their bots."""

import threading
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack

from eights.arena.blocks import Block, Table
from eights.arena.players import Bot
from eights.arena.records import PlayedGame, Thinking
from eights.arena.uploads import Loan, UploadedBot
from eights.kinds import KINDS
from eights_service.operations.jobs import pacing
from eights_service.operations.jobs.committing import Played
from eights_service.operations.jobs.piece import Piece
from eights_service.store.jobs import Job
from eights_service.store.pieces import Pace, Seated
from eights_workers.bots import BotMaker, is_down, log_of
from eights_workers.leases import Lease
from eights_workers.stopwatch import Stopwatch

_SLOW_SECONDS = 1.0
"""More than any light bot takes in a block."""

# House bots think in this process. Many at once would keep the threads that read endpoints' replies from
# running, and those replies are on the clock.
_ONE_THINKER = threading.Lock()


class Playing:
    """One attempt at a piece and its companions."""

    def __init__(self, piece: Piece, bots: BotMaker) -> None:
        self._piece = piece
        self._bots = bots
        self._entrants = piece.entrants
        places = {entrant.entrant_id: place for place, entrant in enumerate(self._entrants)}
        self._tables = [
            Table(
                [places[each] for each in one.match.entrant_ids], one.dealing, one.job.deals, one.job.attempt
            )
            for one in piece.block
        ]
        self._watches: list[Stopwatch] = []
        self._playing_since: float | None = None

    def seconds(self) -> dict[int, float]:
        """By entrant, how long it has taken so far. Any thread may ask."""
        taken = [watch.seconds for watch in self._watches] or [0.0] * len(self._entrants)
        return {entrant.entrant_id: seconds for entrant, seconds in zip(self._entrants, taken, strict=True)}

    def slowest(self) -> Seated:
        seconds = self.seconds()
        return max(self._entrants, key=lambda entrant: seconds[entrant.entrant_id])

    def slow_entrants(self) -> set[int]:
        """Those that have each taken long, if that is most of why play goes on. Any thread may ask.

        So a bot that stalls is always among them, and on a machine that is only busy there are none.
        """
        since = self._playing_since
        slow = {entrant: seconds for entrant, seconds in self.seconds().items() if seconds > _SLOW_SECONDS}
        is_their_doing = since is not None and 2 * sum(slow.values()) > time.perf_counter() - since
        return set(slow) if is_their_doing else set()

    def play(self, lease: Lease, loan: Loan) -> Played:
        """It leaves out the pieces that the lease has let go."""
        pieces, terms = self._piece.block, self._piece.tournament
        thinking = [Thinking() for _ in self._entrants]
        with ExitStack() as stack:
            self._watches = [
                self._watch(place, stack.enter_context(self._bots.bot(entrant)), loan)
                for place, entrant in enumerate(self._entrants)
            ]
            seated = list(zip(self._entrants, self._watches, strict=True))
            lease.down_ids = lambda: [entrant.bot_id for entrant, watch in seated if is_down(watch.bot)]
            began = self._playing_since = time.perf_counter()
            block = Block(
                self._watches,
                self._tables,
                terms.game_rules,
                terms.clock,
                checkpoint=lease.checkpoint,
                thinking=thinking,
            )
            lease.on_letting_go = lambda: block.drop(self._places_without(lease.held))
            lease.on_letting_go()
            most_deals = max(len(table.deals) for table in self._tables)
            games = block.play(*pacing.lanes_for([each.table for each in pieces], most_deals))
            self._playing_since = None
        return Played(
            {pieces[place].match.id: played for place, played in games.items()},
            self._paces(games, time.perf_counter() - began),
            {entrant.entrant_id: log_of(watch.bot) for entrant, watch in seated},
            {entrant.entrant_id: each for entrant, each in zip(self._entrants, thinking, strict=True)},
        )

    def _watch(self, place: int, bot: Bot, loan: Loan) -> Stopwatch:
        entrant, terms = self._entrants[place], self._piece.tournament
        if isinstance(bot, UploadedBot):
            # Never in another tournament, whose readers would see what it prints of this one.
            cards = [table.cards for table in self._tables if place in table.bots]
            bot.supply = loan.supply((terms.id, entrant.version_id, terms.clock), cards)
        kind = KINDS[entrant.kind]
        takes_turns = kind.seating == "in_process" and self._piece.job.queue == "http"
        return Stopwatch(bot, loads=kind.is_upload, turn=_ONE_THINKER if takes_turns else None)

    def _places_without(self, held: Sequence[Job]) -> Iterable[int]:
        return [place for place, piece in enumerate(self._piece.block) if piece.job not in held]

    def _paces(self, games: Mapping[int, Sequence[PlayedGame]], seconds: float) -> dict[int, Pace]:
        """The engine's time is shared out by the seats that each bot took."""
        played, forfeits = Counter[int](), Counter[int]()
        for place, some in games.items():
            bots = self._tables[place].bots
            played.update(dict.fromkeys(bots, len(some)))
            forfeits.update(bots[game.seating[fault.seat]] for game in some for fault in game.faults)
        engine_seconds = seconds - sum(watch.seconds for watch in self._watches)
        return {
            self._entrants[bot].entrant_id: self._watches[bot].pace(
                count, engine_seconds * count / played.total(), forfeited_all=forfeits[bot] == count
            )
            for bot, count in played.items()
        }
