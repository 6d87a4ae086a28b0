"""Endpoints as frameworks, gateways and CDNs really serve them."""

import json
import socket
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from eights import View
from eights.arena.endpoints import Endpoint, HttpBot, player
from eights.arena.match import ask
from eights.arena.records import Cause
from tests.support.calls import LOOPBACK, PATIENT, POSITION, SECRET, answer_of, bot_at, causes, play
from tests.support.endpoints import Exchange, first_moves

EXPRESS_LIMIT = 100 * 1024


def late_position(events):
    history = [{"type": "pass", "seat": 1}] * events
    return View.of(hand="4D 7H KS", top_card="7D", history=history)


def taking_at_most(limit):
    return lambda e: e.reply(b"Too large", 413) if len(e.request_seen.body) > limit else first_moves(e)


@pytest.fixture
def clock(monkeypatch):
    """The player's time, which passes only while it sleeps."""
    fake = SimpleNamespace(now=0.0, monotonic=lambda: fake.now)
    fake.sleep = lambda seconds: setattr(fake, "now", fake.now + seconds)
    monkeypatch.setattr(player, "time", fake)
    return fake


def test_requests_are_filled_up_to_what_a_stock_express_server_takes(serve):
    stub = serve(taking_at_most(EXPRESS_LIMIT))
    assert ask(bot_at(stub.url), [late_position(300)] * 32, PATIENT) == ["4D"] * 32
    sizes = [len(request.body) for request in stub.received]
    assert len(sizes) == 3
    assert 90_000 < max(sizes) <= 100_000


def test_a_batch_that_is_too_large_is_split_and_no_game_changes(serve):
    strict, lax = serve(taking_at_most(20_000)), serve()
    games = play(bot_at(strict.url), deals=16)
    assert causes(games) == []
    assert games == play(bot_at(lax.url), deals=16)
    refused = sum(len(request.body) > 20_000 for request in strict.received)
    assert 0 < refused <= 4 < sum(len(request.body) > 20_000 for request in lax.received)


def test_each_part_of_a_split_batch_has_its_own_id_and_time_limit(serve):
    stub = serve(lambda e: e.reply(b"", 413) if len(stub.received) == 1 else first_moves(e))
    assert ask(bot_at(stub.url), [POSITION] * 8, PATIENT) == ["4D"] * 8
    assert sum(len(request.turns) for request in stub.received[1:]) == 8
    assert len({request.headers["webhook-id"] for request in stub.received}) == len(stub.received)
    for request in stub.received:
        assert json.loads(request.body)["time_limit_ms"] == 30_000 + 100 * len(request.turns)


def test_a_turn_that_is_too_large_alone_forfeits_only_its_own_game(serve):
    stub = serve(taking_at_most(5000))
    before, fault, after = ask(bot_at(stub.url), [POSITION, late_position(300), POSITION], PATIENT)
    assert (before, fault.cause, after) == ("4D", Cause.BAD_REPLY, "4D")
    assert "status 413" in fault.message
    assert "one turn" in fault.message


def test_a_413_is_heard_from_a_server_that_hangs_up_without_reading_the_body(serve, monkeypatch):
    class Unread(Exchange):
        def do_POST(self):
            if int(self.headers["Content-Length"]) <= 30_000:
                return super().do_POST()
            self.reply(b"", 413)
            self.close_connection = True
            return None

    connect = socket.socket.connect

    def with_small_buffer(self, address):  # as on a real network, where the body is not sent in one go
        self.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", with_small_buffer)
    stub = serve(up=False)
    stub.RequestHandlerClass = Unread
    stub.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stub.come_up()
    assert ask(bot_at(stub.url, patience=0), [late_position(300)] * 12, PATIENT) == ["4D"] * 12


@pytest.mark.parametrize("status", [408, 429, 502, 503, 504, *range(520, 531)])
def test_a_gateway_or_a_rate_limit_is_waited_out(serve, clock, status):
    stub = serve(lambda e: e.reply(b"Sorry", status) if len(stub.received) < 3 else first_moves(e))
    assert answer_of(bot_at(stub.url)) == "4D"


@pytest.mark.parametrize("status", [400, 500, 519, 531])
def test_any_other_status_is_the_bots_own_fault(serve, status):
    assert answer_of(bot_at(serve(lambda e: e.reply(b"", status)).url)).cause == Cause.BAD_REPLY


def test_a_maintenance_page_may_be_of_any_size(serve, clock):
    stub = serve(lambda e: e.reply(b"x" * 400_000, 503) if len(stub.received) == 1 else first_moves(e))
    assert answer_of(bot_at(stub.url)) == "4D"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ("Retry-After: 7", 7),
        ("Retry-After: 2.5", 2.5),
        ("Date: Fri, 30 May 2031 17:00:00 GMT\r\nretry-after: Fri, 30 May 2031 17:00:20 GMT", 20),
        ("Date: Fri, 30 May 2031 17:00:00 GMT\r\nRetry-After: Fri May 30 17:00:20 2031", 20),
        (f"Retry-After: {formatdate(0, usegmt=True)}", 0.05),
        ("Retry-After: Fri, 30 May 2999 17:00:00 GMT", 60),
        ("Retry-After: " + "9" * 5000, 60),
        *((f"Retry-After: {text}", 0.05) for text in ("0", "-5", "nan", "soon", "")),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_retry_after_is_honoured_for_as_long_as_the_patience_lasts(serve, clock, headers, seconds):
    def limited(exchange):
        if len(stub.received) != 2:
            return first_moves(exchange)
        return exchange.wfile.write(f"HTTP/1.1 429 Slow\r\nContent-Length: 0\r\n{headers}\r\n\r\n".encode())

    stub = serve(limited)
    bot = bot_at(stub.url)
    assert [answer_of(bot), answer_of(bot)] == ["4D", "4D"]
    assert clock.now == pytest.approx(seconds)


def test_an_endpoint_that_has_moved_is_not_kept_waiting_by_the_old_ones_retry_after(serve, clock):
    old, new = serve(lambda e: e.reply(b"", 503, **{"Retry-After": 50})), serve()
    bot = HttpBot(lambda: Endpoint((old if clock.now < 5 else new).url, SECRET), LOOPBACK)
    assert answer_of(bot) == "4D"
    assert len(old.received) == 1
    assert clock.now < 10


@pytest.mark.parametrize("statuses", [[100], [102], [103], [102, 103, 100, 103, 199]], ids=str)
def test_interim_replies_are_passed_over_and_the_connection_is_kept(serve, statuses):
    def hinting(exchange):
        for status in statuses:
            exchange.wfile.write(b"HTTP/1.1 %d Soon\r\nLink: </a.css>; rel=preload\r\n\r\n" % status)
        first_moves(exchange)

    stub = serve(hinting)
    bot = bot_at(stub.url)
    assert [answer_of(bot), answer_of(bot)] == ["4D", "4D"]
    assert len(stub.connections) == 1
