"""Each effect of a card, as a position and its outcome."""

import pytest

from tests.support.positions import Position

STOCK = "KS QS JS TS 9S 6S 5S"
STACKING = {"draw": 2, "stacks": True}
BLOCKABLE = {"draw": 2, "blockable": True}


def test_only_the_named_suit_a_wild_card_or_a_joker_follows_a_wild_card():
    position = Position("JS 2C", "JC 3S 4H XX 8D", top="7D", effects={"JS": {"wild": True}}).after("JS:H")
    assert position.moves == "8D:C 8D:D 8D:H 8D:S 4H XX"


def test_a_joker_goes_on_anything_and_any_card_follows_it():
    assert Position("XX 2C", "3S 4H", top="7D").after("XX").moves == "4H 3S"


def test_a_wild_joker_names_a_suit():
    assert Position("XX 2C", "3S 4H", top="7D", effects={"X": {"wild": True}}).after("XX:S").moves == "3S"


@pytest.mark.parametrize(("others", "seat"), [(["3S"], 0), (["3S", "4S"], 2)])
def test_skip_costs_the_next_player_their_turn(others, seat):
    position = Position("JD 2C", *others, top="7D", effects={"J": {"skip": True}}).after("JD")
    assert (position.events, position.seat) == ("0 play JD, 1 skip", seat)


def test_reverse_turns_the_direction():
    position = Position("QD 2C", "3S", "QH 5C", "4D 6C", top="7D", effects={"Q": {"reverse": True}})
    assert [position.after(move).seat for move in ("QD", "4D")] == [3, 2]
    assert position.events == "0 play QD, 0 reverse, 3 play 4D"


def test_with_two_seats_the_opponent_moves_after_a_reverse():
    assert Position("QD 2C", "3S", top="7D", effects={"Q": {"reverse": True}}).after("QD").seat == 1


def test_again_gives_a_whole_new_turn_with_its_own_draws():
    position = Position("2C", "3S", top="7D", stock="KD 4H 5H", draw_limit=1, effects={"K": {"again": True}})
    assert (position.after("draw KD").seat, position.moves) == (0, "draw")


def test_the_victim_of_a_draw_card_takes_the_debt_and_loses_the_turn_with_no_pass_or_skip():
    position = Position("2D 5C", "3D", "4S", top="7D", stock=STOCK, effects={"2": {"draw": 2}}).after("2D")
    assert position.moves == "draw"
    assert (position.after("draw").events, position.seat) == ("0 play 2D, 1 penalty KS, 1 penalty QS", 2)


def test_with_keeps_turn_the_victim_has_a_normal_turn_and_the_debt_is_outside_the_draw_limit():
    effects = {"2": {"draw": 2, "keeps_turn": True}}
    position = Position("2D 5C", "3H", top="7D", stock=STOCK, draw_limit=1, effects=effects).after("2D draw")
    assert (position.seat, position.moves) == (1, "draw")
    assert position.after("draw").moves == "pass"


def test_any_stacking_card_answers_and_the_debt_adds_up_and_moves_on():
    effects = {"2": STACKING, "4": {"draw": 4, "stacks": True}}
    position = Position("2D 5C", "4H 3D", "3C", top="7D", stock=STOCK, effects=effects).after("2D")
    assert position.moves == "4H draw"
    assert position.after("4H draw").hand(2) == "3C 6S 9S TS JS QS KS"


def test_a_draw_card_that_does_not_stack_is_no_answer_and_has_none():
    effects = {"2": STACKING, "AD": {"draw": 5}}
    assert Position("2D 5C", "AD 3C", top="7D", stock=STOCK, effects=effects).after("2D").moves == "draw"
    assert Position("AD 5C", "2D 3C", top="7D", stock=STOCK, effects=effects).after("AD").moves == "draw"


def test_being_wild_does_not_make_a_card_an_answer():
    assert (
        Position("2D 5C", "8D XX", top="7D", stock=STOCK, effects={"2": STACKING}).after("2D").moves == "draw"
    )


def test_a_block_of_any_suit_cancels_the_debt_and_is_the_players_turn():
    effects = {"2": BLOCKABLE, "A": {"blocks": True}}
    position = Position("2D 5C", "AH 3D", "4H 4C", top="7D", stock=STOCK, effects=effects).after("2D")
    assert position.moves == "AH draw"
    assert (position.after("AH").seat, position.moves) == (2, "4H")


def test_a_block_does_not_answer_a_debt_that_is_not_blockable():
    effects = {"2": {"draw": 2}, "A": {"blocks": True}}
    assert Position("2D 5C", "AD 3D", top="7D", stock=STOCK, effects=effects).after("2D").moves == "draw"


def test_a_blocks_other_effects_apply():
    effects = {"2": BLOCKABLE, "A": {"blocks": True, "wild": True, "skip": True}}
    position = Position("2D 5C 6H", "AH 3D", "4H", top="7D", stock=STOCK, effects=effects).after("2D AH:C")
    assert (position.seat, position.moves) == (0, "5C")


def test_the_last_card_added_says_whether_a_debt_can_be_blocked_and_the_turn_kept():
    effects = {"2": STACKING | BLOCKABLE, "4": STACKING | {"keeps_turn": True}, "A": {"blocks": True}}
    position = Position("2D 5C", "4H 3D", "AC", top="7D", stock=STOCK, effects=effects).after("2D 4H")
    assert position.moves == "draw"
    assert position.after("draw").seat == 2


@pytest.mark.parametrize("answer", ["2H", "AH"])
def test_an_answer_to_a_debt_starts_no_run(answer):
    effects = {"2": STACKING | BLOCKABLE, "A": {"blocks": True, "unload": True}}
    position = Position("2D 5C", "2H 2S AH AS", top="7D", stock=STOCK, pairs=True, effects=effects)
    assert position.after(f"2D {answer}").seat == 0


def test_a_debt_takes_as_much_as_there_is_to_draw():
    position = Position("2D 5C", "3D", top="7D", stock="KS", effects={"2": {"draw": 5}}).after("2D draw")
    assert position.events == "0 play 2D, 1 penalty KS, reshuffle, 1 penalty 7D"


def test_a_draw_card_played_with_nothing_to_draw_has_no_effect():
    position = Position("2D 5C", "3D 4C", top="7D", reshuffle=False, effects={"2": {"draw": 2}}).after("2D")
    assert (position.seat, position.moves) == (1, "3D")


def test_that_is_judged_with_the_card_on_the_pile():
    position = Position("2D 5C", "3D", top="7D", effects={"2": {"draw": 2}}).after("2D draw")
    assert position.hand(1) == "3D 7D"


def test_that_is_judged_after_any_penalty_and_clears_the_debt():
    options = {"reshuffle": False, "last_card_penalty": 1, "effects": {"2": STACKING}}
    position = Position("2D 5H 6C", "2H 3C", top="7D", stock="KS", **options).after("2D 2H")
    assert (position.round.debt, position.moves) == (0, "5H! 5H")
