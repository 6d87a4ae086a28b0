"""The arena's side of a test with an HTTP bot on loopback."""

from eights import Rules, View
from eights.arena.endpoints import AddressGuard, Endpoint, HttpBot, new_secret
from eights.arena.match import HouseBot, ask, play_deals
from eights.arena.records import Clock
from eights.engine.deals import Dealing

SECRET = new_secret()
LOOPBACK = AddressGuard(["127.0.0.1/32"], resolver=lambda host: ["127.0.0.1"])
PATIENT = Clock(move_time_ms=100, time_bank_ms=30_000)
HURRIED = Clock(move_time_ms=50, time_bank_ms=150)
POSITION = View.of(hand="4D 7H KS", top_card="7D")


def bot_at(url, batch_size=32, guard=LOOPBACK, **options):
    return HttpBot(lambda: Endpoint(url, SECRET, batch_size), guard, **options)


def answer_of(bot, clock=PATIENT):
    return ask(bot, [POSITION], clock)[0]


def play(bot, deals=4, clock=PATIENT, **options):
    dealing = Dealing("seed", ["remote@1", "greedy@1"], duplicate=False)
    return play_deals([bot, HouseBot("greedy")], dealing, range(deals), Rules(), clock, **options)


def causes(games):
    return [fault.cause for game in games for fault in game.faults]
