"""A request for moves and its answer, for a bot behind a URL and for a program alike.

openapi/bot-protocol.json describes them. A program reads and writes each as one line.
"""

import json

PROTOCOL = 1

_SHAPE = '{"moves": ["7H"]}'


def write_request(time_limit_ms: int, rules: str, turns: list[str]) -> bytes:
    """A request, from its rules and turns as JSON text. It holds no line break."""
    return (
        f'{{"protocol":{PROTOCOL},"time_limit_ms":{time_limit_ms},'
        f'"rules":{rules},"turns":[{",".join(turns)}]}}'
    ).encode()


def read_answer(body: bytes, count: int) -> list[str]:
    """The move for each of `count` turns, legal or not. Raises ValueError, saying what to mend."""
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        raise ValueError(f"The reply is not JSON. It should look like {_SHAPE}.") from None
    return moves_in(document, count)


def read_line(line: bytes, count: int) -> list[str]:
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
    return moves_in(document, count)


def moves_in(document: object, count: int) -> list[str]:
    """As `read_answer`, for an answer that has been parsed."""
    moves = document.get("moves") if isinstance(document, dict) else None
    if not isinstance(moves, list):
        raise ValueError(f'The reply has no "moves" list. It should look like {_SHAPE}.')
    if len(moves) != count:
        raise ValueError(f'"moves" needs one move for each turn, in order: {count}, not {len(moves)}.')
    return [move if isinstance(move, str) else _show(move) for move in moves]


def _show(value: object) -> str:
    """Text for a move that isn't a string, which then fails as any other illegal move does."""
    try:
        return json.dumps(value)
    except RecursionError:
        return "[...]"
