"""What a reply may hold besides moves: the fields that the bot reads, and an error for one turn."""

import pytest

from eights import Rules
from eights.arena.endpoints import AddressGuard, Endpoint, HttpBot
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Cause, Clock
from eights.arena.turns import ALWAYS_SENT, OPTIONAL
from eights.engine.deals import Dealing
from tests.support.endpoints import first_moves, raw

EVERY_FIELD = {*ALWAYS_SENT, *OPTIONAL}


def play(stub):
    bot = HttpBot(lambda: Endpoint(stub.url), AddressGuard(["127.0.0.1"]))
    dealing, clock = Dealing("seed", ["remote@1", "greedy@1"], duplicate=False), Clock(time_bank_ms=30_000)
    return play_deals([bot, HouseBot("greedy")], dealing, range(3), Rules(), clock, rotations=range(1))


def reading(names):
    def behaviour(exchange):
        moves = [turn["legal_moves"][0] for turn in exchange.request_seen.turns]
        exchange.reply({"moves": moves, "turn_fields": names})

    return behaviour


def fields_sent(stub):
    return [set(request.turns[0]) for request in stub.received]


@pytest.mark.parametrize("names", [[], ["hand", "legal_moves", "history"]])
def test_a_bot_that_names_its_fields_gets_only_those_and_plays_the_same_games(serve, names):
    lean, usual = serve(reading(names)), serve()
    assert play(lean) == play(usual)
    first, *later = fields_sent(lean)
    assert first == EVERY_FIELD
    assert later and all(each == {*ALWAYS_SENT, *names} for each in later)
    assert all(each == EVERY_FIELD for each in fields_sent(usual))


def test_a_reply_that_names_none_brings_whole_turns_back(serve):
    stub = serve(lambda exchange: (reading([]) if len(stub.received) == 1 else first_moves)(exchange))
    play(stub)
    assert fields_sent(stub)[:3] == [EVERY_FIELD, set(ALWAYS_SENT), EVERY_FIELD]


@pytest.mark.parametrize("crash", [raw(b""), lambda exchange: exchange.reply(b"KeyError", 500)])
def test_code_that_fails_without_a_field_is_asked_again_with_all_and_loses_nothing(serve, crash):
    stub = serve(lambda e: (reading([]) if "history" in e.request_seen.turns[0] else crash)(e))
    assert play(stub) == play(serve())
    assert all(each == EVERY_FIELD for each in fields_sent(stub)[3:])


@pytest.mark.parametrize(
    ("names", "told"),
    [(["histroy"], '"histroy", which is not one of'), ([{}], "{}, which"), ("hand", "must be a list")],
)
def test_a_mistake_in_the_names_is_explained(serve, names, told):
    for game in play(serve(reading(names))):
        assert game.faults[0].cause is Cause.BAD_REPLY and told in game.faults[0].message


def test_an_error_in_place_of_a_move_forfeits_that_game_alone_as_an_exception(serve):
    def behaviour(exchange):
        moves = [turn["legal_moves"][0] for turn in exchange.request_seen.turns]
        exchange.reply(
            {"moves": [{"error": "KeyError: 7"}, *moves[1:]] if len(stub.received) == 1 else moves}
        )

    stub = serve(behaviour)
    faults = [(fault.cause, fault.message) for game in play(stub) for fault in game.faults]
    assert faults == [(Cause.EXCEPTION, "KeyError: 7")]
