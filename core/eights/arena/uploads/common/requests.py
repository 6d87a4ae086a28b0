"""The turns that a worker puts to a sandboxed process at once, as bytes.

Each turn is its lane (2 bytes), the size of its seed (1) and of its packed view (4), and then those two.
Only a turn that begins a game has a seed, which is for the game's generators.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_i8, read_u16_le, read_u32_le, write_u16_le, write_u32_le

from eights.engine.native import i64, u16, u32
from eights.engine.stock import put

_HEAD_SIZE: Final = 7


@final
class Turns:
    """The worker's side."""

    def __init__(self) -> None:
        self._out = BytesWriter()
        self.begins: list[bool] = []
        """For each turn, whether it begins a game."""
        self.new_games = 0

    def add(self, lane: i64, seed: bytes, packed_view: bytes) -> None:
        write_u16_le(self._out, u16(lane))
        put(self._out, len(seed))
        write_u32_le(self._out, u32(len(packed_view)))
        if len(seed) > 0:
            self._out.write(seed)
            self.new_games += 1
        self._out.write(packed_view)
        self.begins.append(len(seed) > 0)

    def written(self) -> bytes:
        return self._out.getvalue()


@final
class TurnReader:
    """The sandbox's side. Each `advance` sets the fields to the next turn's."""

    def __init__(self, written: bytes) -> None:
        self._written = written
        self._place: i64 = 0
        self.lane: i64 = 0
        self.seed = b""
        self.packed_view = b""

    def advance(self) -> bool:
        """False once there are no more."""
        written, place = self._written, self._place
        if place == len(written):
            return False
        self.lane = i64(read_u16_le(written, place))
        view_at = place + _HEAD_SIZE + i64(read_i8(written, place + 2))
        self._place = view_at + i64(read_u32_le(written, place + 3))
        self.seed = written[place + _HEAD_SIZE : view_at]
        self.packed_view = written[view_at : self._place]
        return True
