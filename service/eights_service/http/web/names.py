"""Names shortened for a narrow place, so that they can still be told apart."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile

_MOST_CUTS = 4
_LONGEST_WORD_START = 3


def short_names(names: Iterable[str], width: int) -> dict[str, str]:
    """Each name in about `width` letters. Where names begin alike, it is the shared part that is cut."""
    starts = {name: [0] for name in names}
    for _ in range(_MOST_CUTS):
        short = {name: _shorten(name, starts[name], width) for name in starts}
        if len(set(short.values())) == len(short):
            break
        alike = defaultdict(list)
        for name, label in short.items():
            alike[label].append(name)
        for group in alike.values():
            if len(group) > 1:
                start = _word_start(_shared_beginning(min(group), max(group)))
                for name in group:
                    starts[name] = sorted({*starts[name], start})
    return short


def repeated(names: Iterable[str]) -> set[str]:
    """Those that need their version beside them."""
    return {name for name, count in Counter(names).items() if count > 1}


def _shorten(name: str, starts: list[int], width: int) -> str:
    """Keeps the beginning of each part of the name, and takes letters off the end of the widest."""
    parts = [name[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    while sum(map(_width, parts)) > width:
        widest = max(range(len(parts)), key=lambda index: _width(parts[index]))
        if len(parts[widest]) <= 2:
            break
        parts[widest] = parts[widest][:-2] + "…"
    return "".join(parts)


def _shared_beginning(first: str, last: str) -> str:
    return "".join(
        pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    )


def _word_start(shared: str) -> int:
    """Where names with this shared beginning differ, moved back to take in a short word or number whole."""
    for start in range(len(shared), max(len(shared) - _LONGEST_WORD_START - 1, 0), -1):
        if not shared[start - 1].isalnum():
            return start
    return max(len(shared) - 1, 0)


def _width(text: str) -> float:
    return sum(
        2 if unicodedata.east_asian_width(each) in ("W", "F") else 1.3 if each.isupper() else 1
        for each in text
    )
