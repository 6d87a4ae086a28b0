"""A whole tournament in one call."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from eights.arena.functions import FunctionBot
from eights.arena.uploads import BundleError
from eights.bots.house import HOUSE_BOTS
from eights.client import Standings
from eights.engine.rules import Rules
from eights.engine.rulesets import rules_from
from eights.engine.view import View
from eights.kinds import UPLOADED
from eights.local._conditions import LOCAL_SETTINGS, conditions_of, fill_table, format_for
from eights.local._loading import Loader, NamedBot, read_bot
from eights.local._tournament import LocalTournament

Strategy = Callable[[View], str] | str | os.PathLike[str]
Bots = Strategy | Mapping[str, Strategy]
_Entry = tuple[str | None, Strategy]


def play(
    *bots: Bots,
    games: int | None = None,
    format: str | None = None,
    baselines: Bots | Sequence[Bots] = (),
    seats: int = 2,
    rules: Rules | str | Mapping[str, Any] = "classic",
    seed: int | str | None = None,
    sandbox: bool = True,
    jobs: int = 1,
    **settings: Any,
) -> Standings:
    """Play a tournament as `eights play` does, and give its standings.

    A bot is a function of a view, the path of a file or folder, a house bot's name, or a dict that names
    such bots. `greedy` takes any seats that are left. `games` is for each table: 1,000 by default, or in a
    duel the most that it may take. `settings` are the format's others, and the clock's.

    Files run in the sandbox if there is one. Functions run here, and what they raise passes through. A bot's
    first forfeit is a warning. With no function among the bots, `jobs` processes may share the work; a
    script then needs `if __name__ == "__main__":`.
    """
    if unknown := [name for name in settings if name not in LOCAL_SETTINGS]:
        raise TypeError(f"play() got an unexpected keyword argument {unknown[0]!r}")
    entered = _entries(bots)
    opposing = _entries(baselines if isinstance(baselines, list | tuple) else [baselines])
    if not entered:
        raise TypeError("play() needs at least one bot")
    chosen = {
        "format": format_for(format, opposing),
        "games_per_match": games,
        "table_size": seats,
        "seed": None if seed is None else str(seed),
        **settings,
    }
    conditions = conditions_of({name: v for name, v in chosen.items() if v is not None}, rules_from(rules))
    filler: _Entry = (None, "greedy")
    entered, opposing = fill_table(conditions.format, entered, opposing, filler)
    with Loader(warnings.warn, in_process=not sandbox) as loader:
        named_baselines = [_load(loader, *entry) for entry in opposing]
        entrants = [_load(loader, *entry) for entry in entered]
        with LocalTournament(conditions, entrants, named_baselines, jobs=max(jobs, 1)) as tournament:
            for _ in tournament.play():
                pass
    for name, fault in tournament.first_faults.items():
        ending = " Its other games were not played." if name in tournament.broken else ""
        warnings.warn(f"{name} forfeited a game ({fault.cause}): {fault.message}{ending}", stacklevel=2)
    return Standings.from_json(tournament.report(finished=not tournament.broken))


def _entries(bots: Sequence[Any]) -> list[_Entry]:
    return [entry for bot in bots for entry in (bot.items() if isinstance(bot, Mapping) else [(None, bot)])]


def _load(loader: Loader, name: str | None, bot: Strategy) -> NamedBot:
    if callable(bot):
        own_name = getattr(bot, "__name__", type(bot).__name__).strip("<>")
        return loader.add(name or own_name, FunctionBot(bot), UPLOADED)
    if not isinstance(bot, str | os.PathLike):
        raise TypeError(f"a bot is a function, a path or a house bot's name, not {type(bot).__name__}")
    if isinstance(bot, str) and bot in HOUSE_BOTS:
        return loader.add_house_bot(name or bot, bot)
    if not (path := Path(bot)).exists():
        raise FileNotFoundError(
            f"{path} is neither a file nor one of the house bots, {', '.join(HOUSE_BOTS)}"
        )
    try:
        return loader.add_file(name or path.resolve().stem, read_bot(path))
    except BundleError as error:
        raise ValueError(f"{path}: {error}") from None
