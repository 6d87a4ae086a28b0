"""A knockout's bracket as its pages show it: how much of it, and in which columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from eights.formats.bracket import THIRD_PLACE
from eights.formats.shown_bracket import ShownPairing, ShownStage
from eights_service.http.serving import current_context
from eights_service.http.web.visitors import visitor
from eights_service.operations.access import MANAGE_TOURNAMENT, SEE_ALL, may
from eights_service.operations.results.brackets import Bracket, get_bracket
from eights_service.operations.tournaments.viewing import Tournament

_MOST_PAIRINGS_ON_A_SCREEN = 16


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    pairings: Sequence[ShownPairing]
    mirrored: bool = False
    """Whether it lies to the right of the final."""


@dataclass(frozen=True, slots=True)
class BracketOnShow:
    bracket: Bracket
    can_reveal_next: bool
    """Whether the visitor is its host, and the next pairing has been decided."""

    @property
    def third_place(self) -> ShownPairing | None:
        return next((each.pairings[0] for each in self.bracket.stages if each.name == THIRD_PLACE), None)

    @property
    def final(self) -> ShownPairing:
        return self.bracket.stages[-1].pairings[0]

    @property
    def columns(self) -> list[Column]:
        """The stages before the final, from left to right."""
        return [
            Column(each.name, each.pairings) for each in self.bracket.stages[:-1] if each.name != THIRD_PLACE
        ]

    @property
    def halves(self) -> tuple[list[Column], list[Column]]:
        """Those that fit a screen, to the left and to the right of the final."""
        fitting = [each for each in self.columns if len(each.pairings) <= _MOST_PAIRINGS_ON_A_SCREEN]
        left = [Column(each.name, each.pairings[: len(each.pairings) // 2]) for each in fitting]
        right = [Column(each.name, each.pairings[len(each.pairings) // 2 :], True) for each in fitting]
        return left, right[::-1]

    @property
    def latest(self) -> tuple[ShownStage, ShownPairing] | None:
        """The pairing that was revealed last."""
        return _numbered(self.bracket, self.bracket.revealed)

    @property
    def coming(self) -> tuple[ShownStage, ShownPairing] | None:
        """The one to be revealed next, unless its result is on show already."""
        found = _numbered(self.bracket, self.bracket.revealed + 1)
        return found if found and not found[1].decided_by else None

    @property
    def bots(self) -> list[str]:
        return [
            entrant.bot
            for stage in self.bracket.stages[:1]
            for each in stage.pairings
            for entrant in each.entrants
        ]


def on_show(tournament: Tournament, *, for_the_room: bool = False) -> BracketOnShow | None:
    """None unless it has a bracket by now, which the visitor may see.

    Results that are hidden are kept from the host too. A room's screen also holds back those that aren't,
    if it is the host's, or the host has begun to reveal them.
    """
    ctx, user = current_context(), visitor()
    if not (tournament.format.has_bracket and may(user, SEE_ALL, tournament)):
        return None
    hosts = may(user, MANAGE_TOURNAMENT, tournament)
    held_back = tournament.results_hidden or (for_the_room and (hosts or tournament.revealed > 0))
    bracket = get_bracket(ctx, user, tournament.id, as_revealed=held_back)
    if not bracket.stages:
        return None
    coming = _numbered(get_bracket(ctx, user, tournament.id), bracket.revealed + 1) if hosts else None
    return BracketOnShow(bracket, can_reveal_next=bool(coming and coming[1].decided_by))


def _numbered(bracket: Bracket, number: int) -> tuple[ShownStage, ShownPairing] | None:
    found = ((stage, each) for stage in bracket.stages for each in stage.pairings if each.number == number)
    return next(found, None)
