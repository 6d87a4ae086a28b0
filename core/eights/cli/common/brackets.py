"""Shows a knockout's bracket."""

from collections.abc import Iterator

from rich.console import RenderableType

from eights.cli.common import terminal
from eights.client import Bracket, Pairing

_HOW = {
    "points": "on points",
    "extra_deals": "after extra deals",
    "seeding": "level, so by seeding",
    "bye": "a bye",
    "disqualification": "by disqualification",
}


def bracket_table(bracket: Bracket) -> RenderableType:
    if not bracket.stages:
        return terminal.plain("The entrants are not known yet.")
    return terminal.table(("Stage", "Pairing", "Wins", "Winner"), _rows(bracket), numbers=["Wins"])


def _rows(bracket: Bracket) -> Iterator[tuple[object, ...]]:
    for stage in bracket.stages:
        for place, pairing in enumerate(stage.pairings):
            yield (None if place else stage.name, who_meets(pairing), score_of(pairing), outcome_of(pairing))


def who_meets(pairing: Pairing) -> str:
    names = [f"({entrant.seeding}) {entrant}" for entrant in pairing.entrants]
    unknown = 0 if pairing.decided_by else 2 - len(names)
    return " v ".join(names + ["?"] * unknown)


def score_of(pairing: Pairing) -> str:
    return "-".join(f"{wins:,.1f}".removesuffix(".0") for wins in pairing.wins or ())


def outcome_of(pairing: Pairing) -> str:
    if not pairing.decided_by:
        return ""
    how = _HOW.get(pairing.decided_by, "within luck" if pairing.within_luck else "")
    return f"{pairing.winner or 'Nobody'}{f' ({how})' if how else ''}"
