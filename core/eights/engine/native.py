"""The machine's own integers, for modules that mypyc compiles. This one is never compiled.

Where the engine runs as source each is plain `int`, since a call to mypy_extensions' stand-ins is slow.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import i64, u8, u16, u32
else:
    i64 = u8 = u16 = u32 = int

__all__ = ["i64", "u8", "u16", "u32"]
