"""What a card does when it is laid."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Final

from eights.engine.options import RulesError, check_flag, check_names, check_number

MAX_DRAW: Final = 52


@dataclass(frozen=True)
class Effect:
    """What a card does. It is false if it does nothing."""

    wild: bool = False
    skip: bool = False
    reverse: bool = False
    again: bool = False
    draw: int = 0
    keeps_turn: bool = False
    stacks: bool = False
    blockable: bool = False
    blocks: bool = False
    unload: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}


_NAMES: Final = [field.name for field in fields(Effect)]


def read_effect(key: str, given: object) -> Effect:
    """The checked effect of the rank or card `key`."""
    field = f"effects.{key}"
    if isinstance(given, Effect):
        given = given.to_json()
    if not isinstance(given, Mapping):
        raise RulesError(field, 'must be an object such as {"skip": true}')
    check_names(given, _NAMES, "effect", f"{field}.")
    for name, value in given.items():
        if name == "draw":
            check_number(f"{field}.draw", value, 1, MAX_DRAW)
        else:
            check_flag(f"{field}.{name}", value)

    rivals = [name for name in ("skip", "reverse", "again", "draw") if given.get(name)]
    if len(rivals) > 1:
        raise RulesError(
            field,
            f"has {' and '.join(rivals)}, but a card may have only one of skip, reverse, again and draw",
        )
    effect = Effect(**given)
    if effect.blocks and effect.draw:
        raise RulesError(f"{field}.blocks", "can't go with draw; use stacks for a draw card that answers")
    for name in ("stacks", "blockable", "keeps_turn"):
        if given.get(name) and not effect.draw:
            raise RulesError(f"{field}.{name}", "needs draw on the same card")
    if effect.unload and key.startswith("X"):
        raise RulesError(f"{field}.unload", "a joker has no suit to unload")
    return effect
