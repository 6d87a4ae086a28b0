"""The turns that a worker puts to a sandboxed process at once, as bytes.

Each turn is its lane (2 bytes), the size of its seed (1) and of its packed view (4), and then those two.
Only a turn that begins a game has a seed, which is for the game's generators.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_u16_le, read_u32_be, write_u16_le, write_u32_be

from eights.arena.chair import Chair
from eights.arena.uploads.common.wire import LENGTH_BYTES, TURNS
from eights.engine.native import i64, u8, u16, u32
from eights.engine.stock import put

_HEAD_SIZE: Final = 7
_START: Final = bytes(LENGTH_BYTES) + TURNS


@final
class Turns:
    """The worker's side."""

    def __init__(self) -> None:
        self._out: Final = BytesWriter()
        self._out.write(_START)
        self._begins: Final = BytesWriter()
        self.count: i64 = 0
        self.new_games: i64 = 0

    def add(self, chair: Chair) -> None:
        out = self._out
        seed = chair.seed if chair.turn == 1 else b""
        write_u16_le(out, u16(chair.lane))
        put(out, len(seed))
        size_at: i64 = len(out)
        write_u32_be(out, u32(0))
        if len(seed) > 0:
            out.write(seed)
            self.new_games += 1
        view_at: i64 = len(out)
        chair.write(out)
        _fill_in(out, size_at, len(out) - view_at)
        put(self._begins, len(seed))
        self.count += 1

    def begins_a_game(self, place: i64) -> bool:
        return self._begins[place] > 0

    def request(self) -> bytes:
        """With its length, as the channel takes it."""
        _fill_in(self._out, 0, len(self._out) - LENGTH_BYTES)
        return self._out.getvalue()


def _fill_in(out: BytesWriter, place: i64, size: i64) -> None:
    """Over four bytes that were left as zeros for it, with the high one first."""
    last = place + 3
    while size:
        out[last] = u8(size & 255)
        last -= 1
        size >>= 8


@final
class TurnReader:
    """The sandbox's side. Each `advance` sets the fields to the next turn's."""

    def __init__(self, request: bytes) -> None:
        self._request: Final = request
        self._place: i64 = len(TURNS)
        self.lane: i64 = 0
        self.seed = b""
        self.packed_view = b""

    def advance(self) -> bool:
        """False once there are no more."""
        request, place = self._request, self._place
        if place == len(request):
            return False
        self.lane = i64(read_u16_le(request, place))
        seed_size: i64 = request[place + 2]
        view_at = place + _HEAD_SIZE + seed_size
        self._place = view_at + i64(read_u32_be(request, place + 3))
        self.seed = request[place + _HEAD_SIZE : view_at] if seed_size else b""
        self.packed_view = request[view_at : self._place]
        return True
