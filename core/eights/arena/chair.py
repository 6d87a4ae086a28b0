"""One bot's place in one game."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import mypyc_attr

from eights.arena.records import Cause, Fault
from eights.bots.simple import Reflex
from eights.engine.cards import MOVE_IDS, MOVES, parse_move
from eights.engine.codes import MOVE_COUNT, NO_MOVE
from eights.engine.game_state import GameState, read_choices
from eights.engine.packing import catch_up, pack_view
from eights.engine.stock import Dice
from eights.engine.view import View

MAX_MESSAGE: Final = 4000
MAX_ANSWER: Final = 200
STAND_IN: Final = Reflex()
_NOT_ASKED: Final[list[int]] = []


@final
@mypyc_attr(acyclic=True)
class Chair:
    """A player meets each ask with one of `play`, `answer` and `forfeit`.

    `lane` is below the number of games played side by side. A later game uses it again, and that game's
    first ask has `turn` 1.
    """

    def __init__(self, game: GameState, lane: int, seat: int, seat_key: bytes) -> None:
        self.game: Final = game
        self.lane = lane
        self.seat = seat
        self.dice = Dice(seat_key + b" house")
        self.reflex: Reflex | None = None  # if set, it moves at once and nobody is asked
        self.turn = 0
        self.legal = _NOT_ASKED
        self.move = NO_MOVE
        self.fault: Fault | None = None
        self.turns_before = 0  # for a position taken from the middle of another game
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
            self._digest = blake2b(self._seat_key).digest()
            self._id = self._digest[16:24].hex().encode()

    @property
    def answered(self) -> bool:
        return self.move != NO_MOVE

    def ask(self) -> None:
        self.turn += 1
        self.legal = self.game.round.legal_moves()
        self.move = NO_MOVE

    def pack(self) -> bytes:
        """The view, for `View.unpack`."""
        game = self.game
        seen = self._seen
        if seen is None or self._seen_round != game.round_number:
            seen = self._seen = BytesWriter()
            self._seen_round = game.round_number
        catch_up(seen, game.round.events, self.seat)
        self._derive()
        turn = self.turns_before + self.turn
        return pack_view(game, self.seat, self.legal, self._id, turn, seen)

    def view(self) -> View:
        return View.unpack(self.pack(), self.game.tables.rules)

    def earlier_turns(self) -> Iterator[bytes]:
        """The packed views of this game's earlier asks, to bring a new process to where the old one was."""
        if self.turn <= 1:
            return
        again = GameState(self.game.tables, self.game.seats, self.game.key)
        twin = Chair(again, self.lane, self.seat, self._seat_key)
        for choice in read_choices(self.game.choices.getvalue()):
            again.make_forced_moves()
            if again.round.seat == self.seat:
                twin.ask()
                yield twin.pack()
            again.apply(choice)

    def play(self, move_id: int) -> None:
        for legal in self.legal:
            if legal == move_id:
                self.move = move_id
                return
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
