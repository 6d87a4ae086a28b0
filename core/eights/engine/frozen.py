"""A dict that can be shared, because nobody can change it."""

from typing import Any, NoReturn, Self, TypeVar

Value = TypeVar("Value")


class FrozenDict(dict[str, Value]):
    """Read-only and hashable, and still a dict to `json` and to `==`."""

    __slots__ = ()

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("this mapping is read-only; dict(mapping) makes a copy that you can change")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any]]]:
        return type(self), (dict(self),)
