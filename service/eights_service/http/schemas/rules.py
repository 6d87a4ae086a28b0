"""The shape of the rules, for the OpenAPI document. The engine checks them, and writes them."""

from collections.abc import Mapping
from typing import Any

from marshmallow import ValidationError, fields

from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text


class DescribedBy(fields.Nested):
    """A JSON object, or a value with `to_json`, passed on as it is. Its schema only documents it."""

    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        return value if isinstance(value, Mapping | None) else value.to_json()

    def _deserialize(self, value: Any, attr: str | None, data: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(value, Mapping):
            raise ValidationError("Must be a JSON object.")
        return dict(value)


class EffectSchema(Schema):
    wild = Boolean("Goes on anything and names a suit.")
    skip = Boolean("The next player loses their turn.")
    reverse = Boolean("The direction turns.")
    again = Boolean("The same player takes another turn.")
    draw = Integer("The next player owes this many cards.")
    keeps_turn = Boolean("The victim takes the cards, then has a normal turn.")
    stacks = Boolean("The victim may add to the debt and pass it on.")
    blockable = Boolean("The victim may answer with a card that blocks.")
    blocks = Boolean("Cancels a blockable debt.")
    unload = Boolean("Further cards of this suit may follow in the same turn.")


def _options(*, whole: bool) -> dict[str, fields.Field[Any]]:
    """Over a ruleset, any option may be left out, and null removes a key of `points` or `effects`."""

    def by_card(values: fields.Field[Any], description: str) -> fields.Dict:
        return fields.Dict(values=values, metadata={"description": f"{description}, by rank or by card."})

    options: dict[str, fields.Field[Any]] = {
        "hand_size": Integer("Cards dealt to each seat."),
        "decks": Integer("Packs of 52."),
        "extra_cards": fields.List(Text(), metadata={"description": "Cards added to the deck."}),
        "draw_limit": Integer("Most cards drawn in a turn; null for no limit.", allow_none=True),
        "play_after_draw": Choice(("must", "may"), "Whether a drawn card that can be played has to be."),
        "voluntary_draw": Boolean("A player may draw though able to play."),
        "reshuffle": Boolean("An empty stock is made again from the discards."),
        "target_score": Integer("The total that ends the game; null for one round.", allow_none=True),
        "points": by_card(Integer(allow_none=not whole), "Costs that differ from the classic ones"),
        "effects": by_card(fields.Nested(EffectSchema, allow_none=not whole), "What cards do"),
        "starter_effect": Boolean("The card that starts the discard pile has its effect."),
        "pairs": Boolean("Further cards of the same rank may follow in the same turn."),
        "last_card_penalty": Integer("Cards drawn for not announcing the last card."),
        "special_finish_penalty": Integer("Cards drawn for playing a card that has an effect as one's last."),
        "max_plays": Integer("Cards played in a round before it is capped."),
    }
    for field in options.values():
        field.required = whole
    return options


RulesSchema = Schema.from_dict(_options(whole=True), name="RulesSchema")
RuleOptionsSchema = Schema.from_dict(_options(whole=False), name="RuleOptionsSchema")


def whole_rules(**options: Any) -> DescribedBy:
    """The field of an answer that has every option."""
    usual: dict[str, Any] = {"required": True, "metadata": {"description": "Every option, written out."}}
    return DescribedBy(RulesSchema, **(usual | options))
