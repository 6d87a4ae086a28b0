"""A request for moves and its answer, for a bot behind a URL and for a program alike.

openapi/bot-protocol.json describes them. A program reads and writes each as one line.
"""

import json
from dataclasses import dataclass
from typing import TypedDict

from eights.arena.turns import ALWAYS_SENT, OPTIONAL

PROTOCOL = 1

_SHAPE = '{"moves": ["7H"]}'
_FIELDS = (*ALWAYS_SENT, *OPTIONAL)


@dataclass(frozen=True, slots=True)
class Request:
    body: bytes
    turn_count: int
    limit_ms: int
    is_whole: bool = True
    """False if its turns have only the fields that the bot last asked for."""


class TurnError(TypedDict):
    """In place of a move: why the bot has none for that turn."""

    error: str


@dataclass(frozen=True, slots=True)
class Answer:
    moves: list[str | TurnError]
    """One for each turn, legal or not."""
    turn_fields: list[str] | None = None
    """All that the bot needs in later turns, if it says."""


def write_request(time_limit_ms: int, rules: str, turns: list[bytes]) -> bytes:
    """A request, from its rules and turns as JSON. It holds no line break."""
    head = f'{{"protocol":{PROTOCOL},"time_limit_ms":{time_limit_ms},"rules":{rules},"turns":['
    return b"".join([head.encode(), b",".join(turns), b"]}"])


def read_answer(body: bytes, count: int) -> Answer:
    """The answer to a request of `count` turns. Raises ValueError, saying what to mend."""
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        raise ValueError(f"The reply is not JSON. It should look like {_SHAPE}.") from None
    return answer_in(document, count)


def read_line(line: bytes, count: int) -> Answer:
    """As `read_answer`, for a line of a program's standard output."""
    try:
        document = json.loads(line)
    except (ValueError, RecursionError):
        if line.strip() == b"{" or line.lstrip().startswith(
            (b'{"moves"', b"{'moves'", b"{moves", b"{ moves")
        ):
            raise ValueError(f"Its answer is not one line of JSON. It should look like {_SHAPE}.") from None
        document = None
    if not isinstance(document, dict) or "moves" not in document:
        raise ValueError(
            f"It printed something to standard output that is not an answer such as {_SHAPE}. "
            "Print debug text to standard error, which is its log."
        )
    return answer_in(document, count)


def answer_in(document: object, count: int) -> Answer:
    """As `read_answer`, for an answer that has been parsed."""
    if not isinstance(document, dict) or not isinstance(moves := document.get("moves"), list):
        raise ValueError(f'The reply has no "moves" list. It should look like {_SHAPE}.')
    if len(moves) != count:
        raise ValueError(f'"moves" needs one move for each turn, in order: {count}, not {len(moves)}.')
    return Answer(
        [move if isinstance(move, str) else _odd_move(move) for move in moves],
        _turn_fields(document.get("turn_fields")),
    )


def _turn_fields(names: object) -> list[str] | None:
    if names is None:
        return None
    if not isinstance(names, list):
        raise ValueError('"turn_fields" must be a list of names, such as ["hand", "top_card"].')
    for name in names:
        if name not in _FIELDS:
            raise ValueError(
                f'"turn_fields" has {_show(name)[:40]}, which is not one of {", ".join(_FIELDS)}.'
            )
    return names


def _odd_move(value: object) -> str | TurnError:
    """Anything but an error becomes text, which then fails as any other illegal move does."""
    if isinstance(value, dict) and isinstance(value.get("error"), str):
        return TurnError(error=value["error"] or "It gave no reason.")
    return _show(value)


def _show(value: object) -> str:
    try:
        return json.dumps(value)
    except RecursionError:
        return "[...]"
