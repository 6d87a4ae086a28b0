"""One bot's place in one game."""

from collections.abc import Iterator
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import mypyc_attr

from eights.arena.records import Cause, Fault
from eights.bots.simple import Reflex
from eights.engine.cards import MOVE_IDS, MOVES, parse_move
from eights.engine.codes import MOVE_COUNT, NO_MOVE
from eights.engine.game_state import GameState, read_choices
from eights.engine.native import i64
from eights.engine.packing import catch_up, write_view
from eights.engine.stock import Dice, hash_of
from eights.engine.view import View

MAX_MESSAGE: Final = 4000
MAX_ANSWER: Final = 200
STAND_IN: Final = Reflex()


@final
@mypyc_attr(acyclic=True)
class Chair:
    """A player meets each ask with one of `play`, `answer` and `forfeit`.

    `lane` is below the number of games played side by side. A later game uses it again, and that game's
    first ask has `turn` 1.
    """

    def __init__(self, game: GameState, lane: int, seat: int, seat_key: bytes) -> None:
        self.game: Final = game
        self.lane: i64 = lane
        self.side: i64 = 0  # its bot, among all that play side by side
        self.seat: i64 = seat
        self.dice = Dice(seat_key + b" house")
        self.reflex: Reflex | None = None  # if set, it moves at once and nobody is asked
        self.turn: i64 = 0
        self.offered: list[int] | None = None  # in place of the round's legal moves
        self.move: i64 = NO_MOVE
        self.fault: Fault | None = None
        self.known_to: object = None  # for its player: whatever has been shown its earlier turns
        self.turns_before: i64 = 0  # for a position taken from the middle of another game
        self._seat_key = seat_key
        self._digest = b""
        self._id = b""
        self._seen: BytesWriter | None = None
        self._seen_round = 0

    @property
    def seed(self) -> bytes:
        """Sixteen bytes for this game and seat's generators."""
        self._derive()
        return self._digest[:16]

    @property
    def game_id(self) -> str:
        self._derive()
        return self._id.decode()

    def _derive(self) -> None:
        if len(self._digest) == 0:
            self._digest = hash_of(self._seat_key)
            self._id = self._digest[16:24].hex().encode()

    @property
    def answered(self) -> bool:
        return self.move != NO_MOVE

    @property
    def legal(self) -> list[int]:
        """While it is asked."""
        return self.game.round.legal_moves() if self.offered is None else self.offered

    def ask(self) -> None:
        self.turn += 1
        self.move = NO_MOVE

    def pack(self) -> bytes:
        """The view, for `View.unpack`."""
        out = BytesWriter()
        self.write(out)
        return out.getvalue()

    def write(self, out: BytesWriter) -> None:
        """Adds what `pack` gives."""
        game = self.game
        seen = self._seen
        if seen is None:
            seen = self._seen = BytesWriter()
            self._derive()
        if self._seen_round != game.round_number:
            self._seen_round = game.round_number
            seen.truncate(0)
        catch_up(seen, game.round.events, self.seat)
        write_view(out, game, self.seat, self.offered, self._id, self.turns_before + self.turn, seen)

    def view(self) -> View:
        return View.unpack(self.pack(), self.game.tables.rules)

    def earlier_turns(self) -> Iterator["Chair"]:
        """A twin that is at each of this game's earlier asks in turn, to bring a new process up to date."""
        if self.turn <= 1:
            return
        again = GameState(self.game.tables, self.game.seats, self.game.key)
        twin = Chair(again, self.lane, self.seat, self._seat_key)
        for choice in read_choices(self.game.choices.getvalue()):
            again.make_forced_moves()
            if again.round.seat == self.seat:
                twin.ask()
                yield twin
            again.apply(choice)

    def play(self, move_id: i64) -> None:
        offered = self.offered
        if self.game.round.allows(move_id) if offered is None else move_id in offered:
            self.move = move_id
        else:
            self._refuse(MOVES[move_id] if 0 <= move_id < MOVE_COUNT else str(move_id))

    def answer(self, text: str) -> None:
        move = MOVE_IDS.get(text, NO_MOVE)
        if move == NO_MOVE:
            try:
                move = parse_move(text)
            except ValueError:
                self._refuse(text)
                return
        self.play(move)

    def _refuse(self, answer: str) -> None:
        legal = ", ".join([MOVES[move] for move in self.legal])
        message = f"{answer[:MAX_ANSWER]!r} is not a legal move; the legal moves were {legal}"
        self.forfeit(Cause.ILLEGAL_MOVE, message, answer)

    def forfeit(self, cause: Cause, message: str, answer: str | None = None) -> None:
        """Give up the game. A stand-in makes this move and the seat's later ones."""
        self.fault = Fault(
            seat=self.seat,
            round=self.game.round_number,
            event=len(self.game.round.events) // 2,
            cause=cause,
            message=_storable(message, MAX_MESSAGE),
            view=self.view().to_json(),
            answer=None if answer is None else _storable(answer, MAX_ANSWER),
        )
        self.reflex = STAND_IN
        self.move = self.legal[0]


def _storable(text: str, limit: int) -> str:
    """Cut in the middle, since a traceback ends with its cause; and free of what Postgres refuses."""
    if len(text) > limit:
        text = text[: limit // 2] + " [...] " + text[-(limit // 2) :]
    return text.replace("\0", "\\x00").encode("utf-8", "backslashreplace").decode()
