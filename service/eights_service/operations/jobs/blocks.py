"""Which short matches a slot plays together with a piece. It reads and writes nothing.

Each bot of a block is asked about the games of all its tables at once. So the best block has the most
tables for each bot, and in a round robin that is a few entrants who have all yet to meet.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from eights.kinds import KINDS
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.companions import Uncut
from eights_service.store.pieces import Seated

MOST_GAMES = 2400
"""Half of them are in play at once. More would lose in a processor's cache what they gain in batches."""


def choose_companions(
    first: Uncut, others: Sequence[Uncut], seated: Mapping[int, Seated], *, uploads: int, seconds: float
) -> list[Uncut]:
    """Seats one newcomer after another, each time the one who brings most matches, while they fit.

    A block has at most so many `uploads`, and by its entrants' paces takes at most so many `seconds`.
    """
    chosen = [first]
    inside = set(first.entrant_ids)
    while True:
        by_newcomers: defaultdict[frozenset[int], list[Uncut]] = defaultdict(list)
        for match in others:
            if not inside.isdisjoint(match.entrant_ids) and match not in chosen:
                by_newcomers[frozenset(match.entrant_ids) - inside].append(match)
        fitting = [
            new for new in by_newcomers if count_uploads(seated[each] for each in inside | new) <= uploads
        ]
        if not fitting:
            return chosen[1:]
        best = min(fitting, key=lambda new: (len(new) / len(by_newcomers[new]), sorted(new)))
        for match in by_newcomers[best]:
            if not _fits([*chosen, match], seated, seconds):
                return chosen[1:]
            chosen.append(match)
        inside |= best


def count_uploads(versions: Iterable[Seated | UncheckedVersion]) -> int:
    return sum(KINDS[version.kind].is_upload for version in versions)


def _fits(block: list[Uncut], seated: Mapping[int, Seated], seconds: float) -> bool:
    games: defaultdict[int, int] = defaultdict(int)
    for match in block:
        for each in match.entrant_ids:
            games[each] += match.deals * len(match.entrant_ids)
    paces = [(pace, count) for each, count in games.items() if (pace := seated[each].pace)]
    return (
        sum(match.deals * len(match.entrant_ids) for match in block) <= MOST_GAMES
        and sum(pace.setup_seconds + pace.seconds_per_game * count for pace, count in paces) <= seconds
    )
