"""What a bot is shown."""

import copy
import json
import pickle

import pytest

from eights import Game, Rules, View
from eights.engine.cards import CARDS
from tests.support.positions import Position


def view_after(position, moves):
    game = Game(position.game.seats)
    game._state, game._id = position.after(moves).game, "id"
    return game.view()


def test_a_view_holds_the_documented_fields_and_nothing_else():
    position = Position("2C 5H", "8S 3S 4S", "9H 8D KC", top="7D", stock="6C 6D JS", totals=[1, 2, 300])
    position.game.round_number = 4
    assert json.loads(json.dumps(view_after(position, "draw draw 6D 8S:H").to_json())) == {
        "game": "id",
        "turn": 1,
        "seat": 2,
        "dealer": 2,
        "round": 4,
        "hand": ["KC", "8D", "9H"],
        "top_card": "8S",
        "suit": "H",
        "legal_moves": ["8D:C", "8D:D", "8D:H", "8D:S", "9H"],
        "hand_sizes": [3, 2, 3],
        "totals": [1, 2, 300],
        "stock_size": 1,
        "direction": 1,
        "drawn": 0,
        "debt": 0,
        "starter": "7D",
        "discard_pile": ["7D", "6D", "8S"],
        "history": [
            {"type": "draw", "seat": 0},
            {"type": "draw", "seat": 0},
            {"type": "play", "seat": 0, "card": "6D"},
            {"type": "play", "seat": 1, "card": "8S", "suit": "H"},
        ],
        "rules": Rules().to_json(),
    }


def test_a_seat_sees_its_own_drawn_cards_but_not_anothers_penalty():
    position = Position("2D 5H", "3S", top="7D", stock="6C 6S JS", effects={"2": {"draw": 2}})
    view = view_after(position, "2D draw draw")
    assert [event.card for event in view.history] == ["2D", None, None, "JS"]
    assert view.drawn == 1


def test_events_have_the_documented_form():
    options = {"pairs": True, "last_card_penalty": 1, "effects": {"7": {"reverse": True}}}
    position = Position("7H 7C 2D", "3S", top="7D", buried="KS", **options)
    assert view_after(position, "7H 7C! draw").history == [
        {"type": "play", "seat": 0, "card": "7H"},
        {"type": "play", "seat": 0, "card": "7C", "announced": True, "run": True},
        {"type": "reverse", "seat": 0},
        {"type": "reshuffle"},
        {"type": "draw", "seat": 1, "card": position.hand(1).replace("3S", "").strip()},
    ]


def test_after_a_plain_joker_no_suit_is_to_be_followed():
    assert view_after(Position("XX 2C", "3S", top="7D"), "XX").suit is None


def test_a_view_is_built_in_one_line():
    view = View.of("8s 7h 10c", "7d")
    assert view.legal_moves == ["7H", "8S:C", "8S:D", "8S:H", "8S:S"]
    assert (view.points("TC"), view.effect("8S").wild, view.hand_sizes, view.stock_size) == (
        10,
        True,
        [3, 5],
        43,
    )


def test_a_built_view_takes_any_field_and_ruleset():
    view = View.of("2H 5D", "2D", rules="stacking-twos", debt=2, hand_sizes=[1, 4, 2], seat=2)
    assert (view.legal_moves, view.totals) == (["2H!", "2H", "draw"], [0, 0, 0])
    assert view.rules.hand_size == view.rules["hand_size"] == 8
    assert View.of("2H 5D", "8D", suit="H").legal_moves == ["2H"]


def test_a_misspelt_field_is_named():
    with pytest.raises(TypeError, match="no field 'stock'"):
        View.of("2H", "2D", stock=0)


def test_changing_a_view_changes_nothing_else():
    game = Game(seed=1)
    view, before = game.view(), game.view().to_json()
    view.hand.clear()
    view.legal_moves, view.note = [], "mine"
    with pytest.raises(AttributeError):
        view.top_card.rank = "8"
    assert (view.hand, game.view().to_json()) == ([], before)


def test_a_view_can_be_copied_and_pickled():
    game = Game(3, "pesten", seed=1)
    game.apply(game.legal_moves()[0])
    view = game.view()
    assert view.history
    assert copy.deepcopy(view) == View.from_json(view.to_json()) == view
    for each in (game.view(), View.of("8S 7H", "7D")):
        each.note = "mine"
        protocols = range(pickle.HIGHEST_PROTOCOL + 1)
        twins = [copy.copy(each), *(pickle.loads(pickle.dumps(each, protocol)) for protocol in protocols)]
        assert all(twin == each and twin.note == "mine" for twin in twins)


def test_all_that_a_view_holds_is_in_its_dictionary():
    for view in (Game(2, seed=1).view(), View.of("8S 7H", "7D")):
        twin = View.__new__(View)
        twin.__dict__.update(view.__dict__)
        assert twin == view
        vars(twin).update(legal_moves=["draw"])
        assert twin.legal_moves == ["draw"]


def test_a_view_holds_the_largest_numbers_that_any_rules_allow():
    options = {"decks": 2, "extra_cards": ["XX"] * 56, "target_score": 10_000}
    most = {"debt": 52 * 5000, "turn": 200 * 5000 * 10, "round": 200, "totals": [9999, 9999]}
    deck = Rules().with_options(options).deck
    view = View.of(deck[1:-1], deck[0], rules=options, hand_sizes=[158, 1], **most)
    assert Game.from_view(view).view() == view


def test_the_discard_pile_is_the_engines_through_reshuffles_and_through_json():
    game, reshuffled = Game(8, seed=1), False
    for _ in range(400):
        view, now = game.view(), game._state.round
        pile = [CARDS[card] for card in (*now.buried.getvalue(), now.top)]
        released = {name: value for name, value in view.to_json().items() if name != "discard_pile"}
        assert (
            view.discard_pile
            == view.to_json()["discard_pile"]
            == View.from_json(released).discard_pile
            == pile
        )
        reshuffled |= any(event.type == "reshuffle" for event in view.history)
        if not game.over:
            game.apply(game.legal_moves()[-1])
    assert reshuffled
    assert View.of("2C", "7D").discard_pile == ["7D"]
    assert View.of("2C", "7D", discard_pile="3D 7D").discard_pile == ["3D", "7D"]


def test_a_field_can_be_read_as_from_a_dict():
    view = View.of("2C 7H", "7D")
    assert (view["hand"], view["discard_pile"], view["rules"]["hand_size"]) == (["2C", "7H"], ["7D"], 5)
    with pytest.raises(KeyError, match="Did you mean 'hand'"):
        view["hnad"]


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("legalMoves", "Did you mean 'legal_moves'"),
        ("moves", "Did you mean 'legal_moves'"),
        ("topcard", "Did you mean 'top_card'"),
        ("scores", "Did you mean 'totals'"),
        ("discards", "Did you mean 'discard_pile'"),
        ("banana", "Its fields are game, turn"),
    ],
)
def test_a_misspelled_field_suggests_the_right_one(typed, hint):
    with pytest.raises(AttributeError, match=f"a view has no field '{typed}'. {hint}"):
        getattr(Game(seed=1).view(), typed)
