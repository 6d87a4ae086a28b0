"""Replays as the choices that were made in them."""

import codecs
import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from librt.strings import BytesWriter

from eights.engine.cards import MOVES, Move
from eights.engine.codes import UNFINISHED
from eights.engine.game_state import GameState
from eights.engine.packing import catch_up, pack_view
from eights.engine.retracing import deal_as_published, move_behind
from eights.engine.rules import Rules
from eights.engine.tables import Tables, tables_for
from eights.engine.view import View
from eights.references import BotReference

Json = Mapping[str, Any]

_GZIP = b"\x1f\x8b"


class Choice(NamedTuple):
    view: View
    move: Move
    outcome: float
    """That seat's share of the game's win: 1, 0, or less than 1 for a shared one."""


def read_choices(replays: str | os.PathLike[str] | Iterable[Any], bot: str | None = None) -> Iterator[Choice]:
    """Every choice in some games, one at a time, with the view that its bot had. Forced moves are left out.

    `replays` is the path of a games.jsonl, gzipped or not; or its lines, their dicts, or the client's
    replays. `bot`, a name or `name@2`, keeps one bot's. Raises ValueError, naming the game that is wrong.
    """
    wanted = BotReference.parse(bot) if bot else None
    rules_json, tables = None, None
    for number, item in enumerate(
        _lines(Path(replays)) if isinstance(replays, str | os.PathLike) else replays, 1
    ):
        try:
            if game := _as_json(item):
                if tables is None or game["rules"] != rules_json:
                    rules_json, tables = game["rules"], tables_for(Rules.from_json(game["rules"]))
                yield from _choices(game, tables, wanted)
        except KeyError as error:
            raise ValueError(f"line {number} is not a game's replay: {error} is missing or unknown") from None
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise ValueError(f"line {number} is not a game's replay: {error}") from None


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        content: Any = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
        try:
            # PowerShell's `>` saves UTF-16.
            wide = content.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            yield from io.TextIOWrapper(content, "utf-16" if wide else "utf-8-sig", errors="replace")
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"{path} is cut short or damaged: {error}") from None


def _as_json(item: Any) -> Json | None:
    if isinstance(item, str | bytes):
        return json.loads(item) if item.strip() else None
    return item if isinstance(item, Mapping) else item.json


def _choices(game: Json, tables: Tables, wanted: BotReference | None) -> Iterator[Choice]:
    seats, winners, game_id = len(game["seats"]), game["winner_seats"], game["id"].encode()
    watched = [wanted is None or _is(entrant, wanted) for entrant in game["seats"]]
    # After a fault the seat's moves are a stand-in's.
    forfeits = {fault["seat"]: (fault["round"], fault["event"]) for fault in game["faults"]}
    turns, totals = [0] * seats, [0] * seats
    for number, published in enumerate(game["rounds"] if any(watched) else (), 1):
        now = deal_as_published(tables, published)
        state = GameState(tables, seats, b"", now)
        state.round_number, state.totals = number, list(totals)
        seen = [BytesWriter() for _ in range(seats)]
        while now.ending == UNFINISHED:
            seat, at, legal = now.seat, len(now.events) // 2, now.legal_moves()
            if (move := move_behind(now, published["events"][at])) not in legal:
                raise ValueError(f"in round {number}, {MOVES[move]} is not legal")
            turns[seat] += len(legal) > 1
            if len(legal) > 1 and watched[seat] and (seat not in forfeits or (number, at) < forfeits[seat]):
                catch_up(seen[seat], now.events, seat)
                view = View.unpack(
                    pack_view(state, seat, legal, game_id, turns[seat], seen[seat]), tables.rules
                )
                yield Choice(view, MOVES[move], 1 / len(winners) if seat in winners else 0.0)
            now.apply(move)
        totals = published["totals"]


def _is(entrant: Json, wanted: BotReference) -> bool:
    return bool(
        entrant["bot"].casefold() == wanted.name.casefold() and wanted.version in (None, entrant["version"])
    )
