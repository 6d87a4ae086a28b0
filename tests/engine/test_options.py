"""Each option of the rules, as a position and its outcome."""

from collections import Counter

import pytest

from eights import Game, Rules
from eights.engine.cards import CARDS
from tests.support.positions import Position

HANDS = "2C 2D 3C 3D 4C 4D 5C 5D 6C 6D"
SKIP = {"J": {"skip": True}}
UNLOAD = {"A": {"unload": True}}
DRAW_TWO = {"2": {"draw": 2}}


def test_hand_size_is_the_cards_dealt_to_each_seat():
    assert Game(3, {"hand_size": 9}, seed=1).view().hand_sizes == [9, 9, 9]


def test_decks_and_extra_cards_make_up_the_deck():
    deck = Counter(Rules().with_options({"decks": 2, "extra_cards": ["XX", "xx", "10h"]}).deck)
    assert (deck.total(), deck["XX"], deck["TH"], deck["9H"]) == (107, 2, 3, 2)


def test_two_of_one_card_are_one_move_and_two_cards():
    position = Position("7H 7H 2C", "3S", top="7D", decks=2)
    assert position.moves == "7H"
    assert position.after("7H").hand(0) == "2C 7H"


def test_draw_limit_is_the_most_cards_drawn_in_a_turn():
    assert Position("2C", "3S", top="7D", stock="2H 3H 9D", draw_limit=2).after("draw draw").moves == "pass"


def test_with_no_draw_limit_the_player_draws_until_able():
    position = Position("2C", "3S", top="7D", stock="2H 3H 4H 5H 6H 9H TH 9D", draw_limit=None)
    assert position.after("draw " * 8).moves == "9D"


def test_with_may_a_playable_drawn_card_is_played_or_kept_and_no_more_are_drawn():
    position = Position("2C", "3S", top="7D", stock="2H 9D KD", play_after_draw="may")
    assert position.after("draw").moves == "draw"
    assert position.after("draw").moves == "9D pass"


def test_with_may_a_card_held_from_before_must_still_be_played():
    assert Position("9D 2C", "3S", top="7D", stock="KD", play_after_draw="may").moves == "9D"


@pytest.mark.parametrize("after_draw", ["must", "may"])
def test_a_voluntary_draw_goes_on_to_the_limit_and_only_then_may_the_player_pass(after_draw):
    options = {"voluntary_draw": True, "draw_limit": 2, "play_after_draw": after_draw}
    position = Position("9D", "3S", top="7D", stock="KD 2H 3H", **options)
    assert position.moves == "9D draw"
    assert position.after("draw").moves == "9D KD draw"
    assert position.after("draw").moves == "9D KD pass"


def test_a_voluntary_drawer_may_pass_when_there_is_nothing_to_draw():
    assert Position("9D", "3S", top="7D", voluntary_draw=True).moves == "9D pass"


def test_without_reshuffle_an_empty_stock_stays_empty():
    assert Position("2C", "3S", top="7D", buried="KD", reshuffle=False).moves == "pass"


def test_with_no_target_the_game_is_one_round_and_whoever_is_out_wins_alone():
    game = Position("7H", "AS", top="7D", target_score=None, points={"A": 0}).after("7H").game
    assert (game.over, game.totals, game.winners()) == (True, [0, 0], [0])


def test_in_one_round_with_nobody_out_the_fewest_points_win():
    game = Position("4C", "3S", top="7D", target_score=None).after("pass pass pass").game
    assert game.winners() == [1]


def test_points_are_overridden_by_rank_or_card_and_the_cards_wins():
    position = Position("7H", "AC", "AS", top="7D", points={"AS": 40, "A": 20})
    assert position.after("7H").game.totals == [0, 20, 40]


def test_a_joker_costs_50_and_so_does_an_eight_that_is_not_wild():
    assert Position("7H", "XX", "8C", top="7D", effects={"8": None}).after("7H").game.totals == [0, 50, 50]


def test_a_cards_effect_replaces_its_ranks():
    assert Position("8H 8D 2C", "3S", top="7D", effects={"8H": {}, "8D": {"skip": True}}).moves == "8D"


@pytest.mark.parametrize(
    ("effect", "events", "seat", "debt"),
    [
        ({"skip": True}, "1 skip", 2, 0),
        ({"reverse": True}, "0 reverse", 2, 0),
        ({"again": True}, "", 0, 0),
        ({"draw": 2}, "", 1, 2),
    ],
)
def test_the_starter_takes_effect_as_though_the_dealer_had_played_it(effect, events, seat, debt):
    deal = Position.dealt("2C 3C 4C KS", seats=3, hand_size=1, starter_effect=True, effects={"K": effect})
    assert (deal.events, deal.seat, deal.round.debt) == (events, seat, debt)


def test_otherwise_the_starter_has_no_effect():
    deal = Position.dealt(f"{HANDS} JS", effects=SKIP)
    assert (deal.events, deal.seat) == ("", 1)


def test_the_starter_starts_no_run_and_is_not_counted_as_a_play():
    deal = Position.dealt(f"{HANDS} 2S", starter_effect=True, pairs=True, max_plays=1)
    assert (deal.ending, deal.seat, deal.moves) == (None, 1, "2C")


def test_a_run_offers_the_cards_that_may_follow_and_pass_after_each_card():
    position = Position("7C 7H 7S 2C", "3S", top="7D", pairs=True)
    assert position.after("7H").moves == "7C 7S pass"
    assert position.after("7C").moves == "7S pass"
    assert (position.after("7S").events, position.seat) == ("0 play 7H, 0 run 7C, 0 run 7S", 1)


def test_ending_a_run_records_nothing():
    position = Position("7C 7H", "3S", top="7D", pairs=True).after("7H pass")
    assert (position.events, position.seat) == ("0 play 7H", 1)


def test_a_drawn_card_may_start_a_run():
    assert Position("9C 2C", "3S", top="7D", stock="9D", pairs=True).after("draw 9D").moves == "9C pass"


def test_an_unloading_card_is_followed_by_cards_of_its_suit():
    position = Position("AD 3D 9D AC", "3S", top="7D", effects=UNLOAD)
    assert position.after("AD").moves == "3D 9D pass"
    assert position.after("9D").moves == "3D pass"


@pytest.mark.parametrize(("second", "then"), [("AC", "AH pass"), ("3D", "9D pass")])
def test_a_runs_cards_all_share_the_first_cards_rank_or_all_its_suit(second, then):
    position = Position("AD AC AH 3D 9D 3C", "3S", top="7D", pairs=True, effects=UNLOAD)
    assert position.after("AD").moves == "AC 3D 9D AH pass"
    assert position.after(second).moves == then


def test_a_run_follows_the_printed_suit_not_the_named_one():
    position = Position("8D 3D 3H", "3S", top="7D", effects={"8": {"wild": True, "unload": True}})
    assert position.after("8D:H").moves == "3D pass"


def test_only_the_last_card_of_a_run_takes_effect():
    position = Position("AD 2D JD 5C", "3S", "4S", top="7D", stock="KS", effects=UNLOAD | DRAW_TWO | SKIP)
    position.after("AD 2D JD")
    assert (position.round.debt, position.seat) == (0, 2)


def test_a_run_ended_by_pass_takes_the_effect_of_its_last_card():
    assert Position("JD JH", "3S", "4S", top="7D", pairs=True, effects=SKIP).after("JD pass").seat == 2


@pytest.mark.parametrize(("rest", "answer"), [("3D", "4D"), ("pass", "4H")])
def test_a_suit_named_in_a_run_stands_only_if_its_card_is_the_last(rest, answer):
    assert Position("AD 8D 3D 5C", "4H 4D", top="7D", effects=UNLOAD).after(f"AD 8D:H {rest}").moves == answer


def test_a_play_that_leaves_one_card_is_legal_with_and_without_announcing():
    assert Position("7H 2C", "3S", top="7D", last_card_penalty=2).moves == "7H! 7H"
    assert Position("7H 2C 3C", "3S", top="7D", last_card_penalty=2).moves == "7H"


@pytest.mark.parametrize(
    ("move", "events"),
    [("JD!", "0 play JD!, 1 skip"), ("JD", "0 play JD, 0 penalty KS, 0 penalty QS, 1 skip")],
)
def test_silence_is_caught_before_the_card_takes_effect(move, events):
    position = Position("JD 2C", "3S", top="7D", stock="KS QS", last_card_penalty=2, effects=SKIP)
    assert position.after(move).events == events


def test_silence_is_caught_before_a_run_goes_on():
    position = Position("7H 2C", "3S", top="7D", stock="7S", last_card_penalty=1, pairs=True)
    assert position.after("7H").moves == "7S! 7S pass"


def test_going_out_ends_the_round_at_once_and_the_last_card_has_no_effect():
    position = Position("2D", "3S", top="7D", stock="KS QS", effects=DRAW_TWO).after("2D")
    assert (position.ending, position.events, position.game.totals) == ("out", "0 play 2D", [0, 3])


def test_finishing_on_a_special_card_draws_the_penalty_ends_the_run_and_then_takes_effect():
    options = {"special_finish_penalty": 2, "pairs": True, "effects": SKIP}
    position = Position("JD", "3S", "4S", top="7D", stock="JS QS", **options).after("JD")
    assert position.events == "0 play JD, 0 penalty JS, 0 penalty QS, 1 skip"
    assert (position.ending, position.seat) == (None, 2)


def test_a_wild_card_that_cannot_be_finished_on_names_a_suit():
    assert Position("8S", "3S", top="7D", special_finish_penalty=1).moves == "8S:C 8S:D 8S:H 8S:S"


def test_with_no_penalty_card_to_draw_the_player_is_out_and_names_no_suit():
    assert (
        Position("8S", "3S", top="7D", special_finish_penalty=1, reshuffle=False).after("8S").ending == "out"
    )


@pytest.mark.parametrize("effects", [{}, {"7": {}}])
def test_a_card_that_does_nothing_can_be_finished_on(effects):
    assert (
        Position("7H", "3S", top="7D", special_finish_penalty=1, effects=effects).after("7H").ending == "out"
    )


def test_the_cap_comes_before_any_penalty_or_effect():
    position = Position("JD 2C", "3S", top="7D", stock="KS", max_plays=1, last_card_penalty=1, effects=SKIP)
    assert (position.after("JD").ending, position.events) == ("capped", "0 play JD")


def test_a_special_last_card_at_the_cap_is_not_going_out():
    position = Position("JD", "3S", top="7D", stock="KS", max_plays=1, special_finish_penalty=1, effects=SKIP)
    assert (position.after("JD").ending, position.game.totals) == ("capped", [0, 3])


def test_a_wild_card_at_the_cap_still_names_a_suit():
    assert Position("8S 2C", "3S", top="7D", max_plays=1).after("8S:H").events == "0 play 8S:H"


def test_legal_moves_go_by_suit_then_rank_with_jokers_last_and_then_draw():
    position = Position("XX KD 7S AD 8H 7C TD", "3S", top="7D", stock="2C", voluntary_draw=True)
    assert position.moves == "7C AD TD KD 8H:C 8H:D 8H:H 8H:S 7S XX draw"


def test_each_named_suit_is_announced_before_it_is_silent():
    moves = Position("8H 2C", "3S", top="7D", last_card_penalty=1).moves
    assert moves == "8H:C! 8H:C 8H:D! 8H:D 8H:H! 8H:H 8H:S! 8H:S"


def test_a_joker_or_a_wild_card_never_starts_the_pile_but_a_plain_eight_does():
    deal = Position.dealt(f"{HANDS} XX JS 8S", extra_cards=["XX"], effects={"J": {"wild": True}, "8": None})
    assert CARDS[deal.round.starter] == "8S"
