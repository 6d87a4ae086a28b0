"""How a game or a match went for one entrant."""

from enum import StrEnum


class Outcome(StrEnum):
    """The first three exclude each other. `DRAWN` is a share of first place; `FORFEITED` is any fault."""

    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"
    FORFEITED = "forfeited"
