"""A game in JavaScript follows from its seed alone."""

from eights.arena.uploads import LocalBot
from tests.support.strategies import answer_of, doing_in_javascript, faults_in, games_of

CHANCE_AND_TIME = """
    const until = Date.now() + 1;
    let work = 0;
    while (new Date() < until) work++;
    const mix = work + Math.floor(performance.now() * 1000) + Math.floor(Math.random() * 1000);
    return view.legal_moves[mix % view.legal_moves.length];
"""


def test_nothing_is_remembered_between_games(anywhere):
    action = """
        const places = [globalThis, Array.prototype, view.rules];
        const counts = [++plain, ...places.map((place) => (place.seen = (place.seen ?? 0) + 1))];
        if (counts.some((count) => count !== view.turn)) throw new Error(counts);
    """
    assert not faults_in(games_of(anywhere(doing_in_javascript(action, "let plain = 0")), width=2))


def test_games_that_use_chance_and_the_clock_repeat_anywhere_and_at_any_width(confined):
    bundle = doing_in_javascript(CHANCE_AND_TIME)
    games = games_of(confined(bundle), deals=range(2))
    assert not faults_in(games)
    assert (
        games
        == games_of(confined(bundle), deals=range(2), width=1)
        == games_of(LocalBot(bundle), deals=range(2))
    )
    assert games != games_of(confined(doing_in_javascript("")), deals=range(2))


def test_each_game_has_random_numbers_of_its_own_that_are_spread_evenly(confined):
    action = """
        if (view.turn === 1) {
            const tenths = Array(10).fill(0);
            for (let i = 0; i < 10000; i++) tenths[Math.floor(Math.random() * 10)]++;
            console.log(tenths.join());
        }
    """
    games = games_of(bot := confined(doing_in_javascript(action)))
    assert len(set(bot.log.split())) == len(games)
    assert all(850 < int(count) < 1150 for count in bot.log.replace(",", " ").split())


def test_no_way_to_the_date_gives_the_real_one(confined):
    ways = """[new Date(), new Date(Date.now()), new Date(Date()), new (new Date(0).constructor)(),
        new (class extends Date {})(), new Date(performance.timeOrigin)]"""
    bot = confined(
        doing_in_javascript(f"console.log(...{ways}.map((date) => date.getFullYear()), new Date(0).toJSON())")
    )
    answer_of(bot)
    assert bot.log == "2000 " * 6 + "1970-01-01T00:00:00.000Z\n"
