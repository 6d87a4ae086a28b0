"""Any rules, told in sentences that a player would understand."""

from collections import Counter
from typing import Final

from eights.engine.effects import Effect
from eights.engine.rules import Rules

_RANKS: Final = {"A": "ace", "8": "eight", "T": "10", "J": "jack", "Q": "queen", "K": "king", "X": "joker"}
_SUITS: Final = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def describe(rules: Rules) -> list[str]:
    """The whole game, a sentence or two to a point."""
    points = [_deal(rules), "Play a card that matches the top card's rank or suit.", _drawing(rules)]
    if "XX" in rules.deck:
        points.append("A joker goes on anything.")
    points += [
        f"{_subject(key)} {_does(effect)}." for key, effect in sorted(rules.effects.items(), key=_order)
    ]
    if rules.pairs:
        points.append(
            "Further cards of the same rank may follow in the same turn; only the last takes effect."
        )
    if rules.starter_effect:
        points.append("The first discard takes effect as though the dealer had played it.")
    if rules.last_card_penalty:
        points.append(f"Announce your last card, or draw {_cards(rules.last_card_penalty)}.")
    if rules.special_finish_penalty:
        penalty = _cards(rules.special_finish_penalty)
        points.append(f"You can't go out on a card that has an effect: play it last and you draw {penalty}.")
    return [*points, _stock(rules), _scoring(rules), _winning(rules)]


def _order(entry: tuple[str, Effect]) -> tuple[bool, int, str]:
    key, effect = entry
    return not effect.wild, "A23456789TJQKX".index(key[0]), key


def _cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"


def _listed(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def _name(key: str) -> str:
    rank = _RANKS.get(key[0], key[0])
    return f"{rank} of {_SUITS[key[1]]}" if key[1:] in _SUITS else rank


def _with_article(key: str) -> str:
    article = "the" if key[1:] in _SUITS else "an" if key in "A8" else "a"
    return f"{article} {_name(key)}"


def _subject(key: str) -> str:
    return _with_article(key).capitalize()


def _deal(rules: Rules) -> str:
    packs = "one pack" if rules.decks == 1 else "two packs"
    extras = [
        f"{count} joker{'s' * (count > 1)}" if card == "XX" else f"{count} more {_name(card)}"
        for card, count in Counter(rules.extra_cards).items()
    ]
    added = f", with {_listed(extras)}" if extras else ""
    return f"Each player is dealt {_cards(rules.hand_size)} from {packs} of 52{added}."


def _drawing(rules: Rules) -> str:
    limit = rules.draw_limit
    if rules.voluntary_draw:
        most = f"up to {_cards(limit)} a turn" if limit else "as many cards as you like"
        return f"You may draw {most}, even if you can play. When you can draw no more, you may pass."
    draw = "draw one card" if limit == 1 else "draw until you can"
    most = f", {limit} cards at most" if limit and limit > 1 else ""
    then = "must be played" if rules.play_after_draw == "must" else "may be played or kept"
    return f"If you can play you must. If you can't, {draw}{most}; a drawn card that fits {then}."


def _does(effect: Effect) -> str:
    deeds = {
        "is wild (it goes on anything and names a suit)": effect.wild,
        "skips the next player": effect.skip,
        "reverses the direction of play": effect.reverse,
        "gives you another turn": effect.again,
        "cancels a draw card that can be blocked": effect.blocks,
        "lets you lay your other cards of its suit": effect.unload,
        _debt(effect): effect.draw,
    }
    return _listed([deed for deed, done in deeds.items() if done] or ["is an ordinary card"])


def _debt(effect: Effect) -> str:
    then = ", then play as usual" if effect.keeps_turn else " and lose their turn"
    answers = ["add a stacking card to pass the debt on"] * effect.stacks + ["block it"] * effect.blockable
    unless = f", unless they {' or '.join(answers)}" if answers else ""
    return f"{'stacks and ' * effect.stacks}makes the next player draw {_cards(effect.draw)}{then}{unless}"


def _stock(rules: Rules) -> str:
    empty = "the discards are shuffled into a new one" if rules.reshuffle else "it stays empty"
    return (
        f"When the stock runs out, {empty}. A round ends when a hand is empty, when everyone has passed "
        f"with nothing to draw, or once {rules.max_plays:,} cards have been played."
    )


def _scoring(rules: Rules) -> str:
    usual = (
        f"an eight{' or a joker' * ('XX' in rules.deck)} 50, a face card 10, an ace 1, any other its number"
    )
    changed = [f"{_with_article(key)} costs {cost}" for key, cost in sorted(rules.points.items())]
    return f"Cards left in hand cost points: {usual}{f'; but here {_listed(changed)}' if changed else ''}."


def _winning(rules: Rules) -> str:
    if rules.target_score is None:
        return "The game is one round. Whoever goes out wins; if nobody does, the fewest points win."
    return f"The game ends with the round in which someone reaches {rules.target_score:,}. Fewest points win."
