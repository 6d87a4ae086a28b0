"""Each rule of the classic game, as a position and its outcome."""

from collections import Counter

import pytest

from eights import Game, Rules
from eights.engine.cards import CARDS
from eights.engine.game_state import PLAIN_DECK, cut_for_dealer
from tests.support.positions import Position, stacked

HANDS = "2C 2D 3C 3D 4C 4D 5C 5D 6C 6D"


def finished(game):
    while not game.over:
        game.play_out_round()
    return game


def test_the_deck_is_one_pack_of_52():
    assert len(Rules().deck) == len(set(Rules().deck)) == 52
    assert "XX" not in Rules().deck


@pytest.mark.parametrize(("cards", "dealer"), [("9C 3D KH", 1), ("2C KD AS", 2), ("QS KC KD", 0)])
def test_the_lowest_cut_deals_with_ace_low_and_king_high(cards, dealer):
    assert cut_for_dealer(3, stacked(cards, PLAIN_DECK)) == dealer


def test_only_those_tied_for_lowest_cut_again():
    assert cut_for_dealer(3, stacked("3C 9D 3H  5C 5D  KC 4D", PLAIN_DECK)) == 2


def test_the_cut_uses_the_plain_52_cards_whatever_the_deck():
    def dealers(rules):
        return [Game(4, rules, seed).view().dealer for seed in range(40)]

    assert dealers({"decks": 2, "extra_cards": ["XX", "AC"] * 20}) == dealers("classic")
    assert set(dealers("classic")) == {0, 1, 2, 3}


def test_five_cards_each_are_dealt_one_at_a_time_from_the_dealers_left():
    deal = Position.dealt("2H 2C 2D 3H 3C 3D 4H 4C 4D 5H 5C 5D 6H 6C 6D KS", seats=3, dealer=1)
    assert [deal.hand(seat) for seat in range(3)] == ["2C 3C 4C 5C 6C", "2D 3D 4D 5D 6D", "2H 3H 4H 5H 6H"]


def test_the_next_card_starts_the_pile_and_the_player_left_of_the_dealer_starts():
    deal = Position.dealt(f"{HANDS} KC", dealer=0)
    assert (CARDS[deal.round.top], deal.seat, len(deal.round.stock.cards)) == ("KC", 1, 41)


def test_an_eight_under_the_starter_goes_back_and_another_card_is_turned():
    deal = Position.dealt(f"{HANDS} 8S 8H KC")
    assert CARDS[deal.round.starter] == "KC"
    assert {"8S", "8H"} <= {CARDS[card] for card in deal.round.stock.cards.getvalue()}


def test_a_returned_eight_goes_to_a_random_place():
    places = set()
    for seed in range(400):
        stock = Position.dealt(f"{HANDS} 8S KC").round.stock
        stock.dice.key = str(seed).encode()
        places.add([CARDS[stock.take()] for _ in range(41)].index("8S"))
    assert places == set(range(41))


def test_play_goes_clockwise():
    position = Position("7H 2C", "6H 3C", "5H 4C", top="9H")
    assert [position.after(move).seat for move in ("7H", "6H", "5H")] == [1, 2, 0]


def test_a_player_who_can_play_must_play_one_card_matching_rank_or_suit():
    position = Position("7C 2D 9H KS", "3S", top="7D", stock="AS")
    assert position.moves == "7C 2D"
    assert position.after("7C").seat == 1


def test_an_eight_goes_on_anything_and_names_a_suit():
    assert Position("8S 2C", "3S", top="7D").moves == "8S:C 8S:D 8S:H 8S:S"


def test_after_an_eight_only_the_named_suit_or_another_eight_follows():
    position = Position("8S 2C", "3S 4H 8C", top="7D").after("8S:H")
    assert position.moves == "8C:C 8C:D 8C:H 8C:S 4H"


def test_a_player_who_cannot_play_draws_until_able_and_plays_that_card_at_once():
    position = Position("2C", "3S", top="7D", stock="3H 4H 9D KS")
    assert position.after("draw draw").moves == "draw"
    assert position.after("draw").moves == "9D"


def test_the_fifth_drawn_card_is_played_too():
    assert Position("2C", "3S", top="7D", stock="2H 3H 4H 5H 9D").after("draw " * 5).moves == "9D"


def test_after_five_useless_cards_the_player_passes():
    position = Position("2C", "3S", top="7D", stock="2H 3H 4H 5H 6H 9D").after("draw " * 5)
    assert position.moves == "pass"
    assert position.after("pass").events.endswith("0 draw 6H, 0 pass")
    assert (position.seat, position.moves) == (1, "draw")


def test_an_empty_stock_is_made_anew_from_the_discards_but_the_top_card():
    position = Position("2C", "3S", top="7D", buried="KS").after("draw")
    assert position.events == "reshuffle, 0 draw KS"
    assert (CARDS[position.round.top], position.moves) == ("7D", "pass")


def test_the_stock_is_reshuffled_only_when_a_card_must_be_drawn_and_the_turn_order_stays():
    position = Position("2C", "3D 4D", "5S", top="7D", stock="9D", buried="KS").after("draw 9D 3D")
    assert position.events == "0 draw 9D, 0 play 9D, 1 play 3D"
    assert (position.seat, position.moves) == (2, "draw")


def test_with_nothing_to_draw_the_player_passes():
    assert Position("2C", "3S", top="7D").moves == "pass"


def test_the_round_ends_when_a_hand_is_empty_and_everyone_scores_what_they_hold():
    position = Position("7H", "8C", "JC QD KH", "AS", "2C 9D TH", top="7D").after("7H")
    assert (position.ending, position.game.totals) == ("out", [0, 50, 30, 1, 21])


def test_a_wild_last_card_names_no_suit():
    assert Position("8S", "3S", top="7D").after("8S").events == "0 play 8S"


def test_only_the_totals_and_the_dealer_carry_over():
    effects = {"A": {"reverse": True}, "2": {"draw": 2, "stacks": True}}
    position = Position("AD 2S", "3S", "2D 4C", top="7D", stock="KS KC", totals=[5, 6, 7], effects=effects)
    new = position.after("AD 2D draw 2S").game.round
    assert position.game.totals == [5, 29, 11]
    assert (new.dealer, new.seat, new.direction, new.debt, new.drawn, len(new.events)) == (0, 1, 1, 0, 0, 0)


def test_after_going_out_on_an_eight_the_next_round_follows_its_own_starter():
    new = Position("8S", "3S", top="7D").after("8S").game.round
    assert new.top == new.starter
    assert "CDHS"[new.suit] == CARDS[new.starter].suit


def test_the_deal_moves_one_seat_clockwise():
    dealers = [each.dealer for each in finished(Game(3, {"target_score": 300}, seed=1)).rounds()]
    assert len(dealers) > 3
    assert dealers == [(dealers[0] + step) % 3 for step in range(len(dealers))]


@pytest.mark.parametrize(("before", "over"), [(96, False), (97, True)])
def test_the_game_ends_after_the_round_in_which_someone_reaches_100(before, over):
    assert Position("7H", "3S", top="7D", totals=[0, before]).after("7H").game.over is over


def test_the_fewest_points_win_whoever_went_out():
    assert Position("7H", "3S", "KS", top="7D", totals=[50, 40, 95]).after("7H").game.winners() == [1]


def test_players_tied_for_the_fewest_points_share_the_win():
    assert Position("7H", "3S", "KS", top="7D", totals=[43, 40, 95]).after("7H").game.winners() == [0, 1]


def test_a_forfeited_seat_is_placed_last():
    game = Position("7H", "3S", "KS", top="7D", totals=[50, 40, 95]).after("7H").game
    assert (game.winners([1]), game.winners([0, 1]), game.winners([0, 1, 2])) == ([0], [2], [])


def test_a_round_is_blocked_by_one_more_pass_than_there_are_seats_and_is_scored_alike():
    position = Position("2C", "3S", "4S", top="7D").after("pass pass pass")
    assert position.ending is None
    assert (position.after("pass").ending, position.game.totals) == ("blocked", [2, 3, 4])


def test_a_pass_with_cards_left_to_draw_does_not_count_towards_a_block():
    position = Position("2C", "3S", top="7D", stock="KS QS", draw_limit=1)
    assert position.after("draw pass draw pass pass").ending is None
    assert position.after("pass").ending == "blocked"


def test_a_play_starts_the_count_of_passes_again():
    position = Position("2C", "3S", "4D 9H", top="7D", reshuffle=False).after("pass pass 4D pass pass pass")
    assert position.ending is None
    assert position.after("pass").ending == "blocked"


def test_a_round_is_capped_by_its_last_allowed_play_and_is_scored_alike():
    position = Position("7H 2C", "6H 3C", top="9H", max_plays=2).after("7H 6H")
    assert (position.ending, position.game.totals) == ("capped", [2, 3])


def test_going_out_on_the_last_allowed_play_is_going_out():
    assert Position("7H", "6H", top="9H", max_plays=1).after("7H").ending == "out"


def test_a_game_stops_after_200_rounds():
    free = {"points": dict.fromkeys("A23456789TJQK", 0), "hand_size": 1, "max_plays": 5}
    game = finished(Game(2, free, seed=1))
    assert (len(game.rounds()), game.winners) == (200, [0, 1])


def test_every_card_is_as_likely_as_any_other_to_be_dealt():
    dealt = Counter(card for seed in range(1300) for card in Game(2, seed=seed).hand(0))
    chi_squared = sum((dealt[card] - 125) ** 2 / 125 for card in Rules().deck)
    assert chi_squared < 88  # the 99.9th percentile for 51 degrees of freedom
