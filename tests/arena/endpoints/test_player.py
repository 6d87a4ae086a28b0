import itertools
import json
import logging
import shutil
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager

import pytest
from standardwebhooks import Webhook

from eights.arena.endpoints import AddressGuard, Endpoint, HttpBot, sockets
from eights.arena.match import ask
from eights.arena.records import Cause, Clock, Thinking
from tests.support.calls import HURRIED, LOOPBACK, PATIENT, POSITION, SECRET, answer_of, bot_at, causes, play
from tests.support.endpoints import first_moves, raw


def silence(exchange):
    exchange.server.stopping.wait()


def drip(start):
    def behaviour(exchange):
        exchange.wfile.write(start)
        while not exchange.server.stopping.wait(0.02):
            exchange.wfile.write(b"1")

    return behaviour


def flood(start, piece):
    def behaviour(exchange):
        exchange.wfile.write(start)
        for _ in range(100_000_000 // len(piece)):
            exchange.wfile.write(piece)

    return behaviour


def test_a_match_is_played_in_batches_over_one_connection(serve):
    stub = serve()
    games = play(bot_at(stub.url, batch_size=3), deals=8)
    assert len(games) == 16
    assert causes(games) == []
    assert max(len(request.turns) for request in stub.received) == 3
    assert all(len({turn["game"] for turn in r.turns}) == len(r.turns) for r in stub.received)
    assert len({request.client_port for request in stub.received}) == 1


def test_the_batch_size_changes_no_game(serve):
    stub = serve()
    assert play(bot_at(stub.url, batch_size=1), deals=2) == play(bot_at(stub.url, batch_size=256), deals=2)


@pytest.mark.parametrize("target", ["", "/", "/play", "/play/", "/a/../b%2Fc?key=1&x=a+b", "?x=1", "/play?"])
def test_the_url_is_called_exactly_as_given(serve, target):
    stub = serve()
    assert answer_of(bot_at(f"http://bot.example:{stub.port}{target}")) == "4D"
    assert stub.received[0].target == "/" + target.removeprefix("/")
    assert stub.received[0].headers["host"] == f"bot.example:{stub.port}"


def test_a_request_is_signed_and_states_its_time_limit(serve):
    stub = serve()
    ask(bot_at(stub.url), [POSITION] * 3, Clock(move_time_ms=2000, time_bank_ms=9000))
    request = Webhook(SECRET).verify(stub.received[0].body, stub.received[0].headers)
    assert request["time_limit_ms"] == 3 * 2000 + 9000


def test_proxy_settings_in_the_environment_are_ignored(serve, monkeypatch):
    stub, proxy = serve(), serve()
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    assert answer_of(bot_at(stub.url)) == "4D"
    assert proxy.received == []


@pytest.mark.parametrize("wrong", ["KS", "banana", None, 7, ["4D"], "\0\ud800"], ids=ascii)
def test_a_wrong_move_forfeits_only_its_own_game(serve, wrong):
    stub = serve(lambda exchange: exchange.reply({"moves": ["7h", wrong, "4D"]}))
    first, second, third = ask(bot_at(stub.url), [POSITION] * 3, PATIENT)
    assert (first, second.cause, third) == ("7H", Cause.ILLEGAL_MOVE, "4D")


OK = b"HTTP/1.1 200 OK\r\n"
PROCESSING = b"HTTP/1.1 102 Processing\r\n\r\n"
BAD_REPLIES = {
    "html": (lambda e: e.reply(b"<html>Hello</html>"), "not JSON"),
    "empty": (lambda e: e.reply(b""), "not JSON"),
    "deep": (lambda e: e.reply(b"[" * 200_000), "not JSON"),
    "bare list": (lambda e: e.reply(["4D", "4D"]), 'no "moves" list'),
    "too few": (lambda e: e.reply({"moves": ["4D"]}), "2, not 1"),
    "error": (lambda e: e.reply(b"oops", 500), "status 500"),
    "signature": (lambda e: e.reply(b"", 401), "secret"),
    "not http": (raw(b"SSH-2.0-OpenSSH\r\n"), "not valid HTTP"),
    "100 MB": (flood(OK + b"Content-Length: 100000000\r\n\r\n", b" " * 65536), "larger than"),
    "100 MB, unannounced": (flood(OK + b"\r\n", b" " * 65536), "larger than"),
    "one vast chunk": (
        flood(OK + b"Transfer-Encoding: chunked\r\n\r\nffffffffff\r\n", b" " * 65536),
        "larger",
    ),
    "hints for ever": (flood(b"", b"HTTP/1.1 103 Early Hints\r\n\r\n" * 1000), "larger than"),
    "switches protocols": (raw(b"HTTP/1.1 101 Switching Protocols\r\n\r\n"), "status 101"),
    # Each is long, since newer Pythons themselves give up after a hundred.
    "continues for ever": (
        flood(b"", b"HTTP/1.1 100 Continue\r\nX: %b\r\n\r\n" % (b"x" * 4000)),
        "larger than",
    ),
}


@pytest.mark.parametrize(("behaviour", "words"), BAD_REPLIES.values(), ids=BAD_REPLIES)
def test_a_bad_reply_forfeits_every_game_in_the_request(serve, behaviour, words):
    stub = serve(behaviour)
    faults = ask(bot_at(stub.url), [POSITION] * 2, PATIENT)
    assert [fault.cause for fault in faults] == [Cause.BAD_REPLY] * 2
    assert words in faults[0].message
    assert len(stub.received) == 1


@pytest.mark.parametrize(
    "reply",
    [
        b'HTTP/1.0 200 OK\r\n\r\n{"moves": ["7H"]}',
        OK + b'Content-Length: 17\r\n\r\n{"moves": ["7H"]}',
        OK + b'Transfer-Encoding: chunked\r\n\r\n9\r\n{"moves":\r\n7\r\n["7H"]}\r\n0\r\n\r\n',
        OK + b'Connection: close\r\n\r\n\xef\xbb\xbf{"moves": ["7H"], "note": 1}\r\n',
    ],
    ids=["HTTP/1.0", "closes unannounced", "chunked", "byte-order mark"],
)
def test_a_server_that_closes_each_connection_is_fine(serve, reply):
    bot = bot_at(serve(raw(reply)).url, patience=0)
    assert [answer_of(bot) for _ in range(3)] == ["7H"] * 3


def test_a_redirect_is_not_followed(serve):
    elsewhere = serve()
    fault = answer_of(bot_at(serve(lambda e: e.reply(b"", 307, Location=elsewhere.url)).url))
    assert fault.cause == Cause.BAD_REPLY
    assert "Redirects are not followed" in fault.message
    assert elsewhere.received == []


@pytest.mark.parametrize(
    "behaviour",
    [silence, drip(OK + b"X-Padding: "), drip(OK + b"Content-Length: 9000\r\n\r\n"), drip(PROCESSING)],
    ids=["silent", "drips headers", "drips body", "is processing"],
)
def test_the_time_limit_covers_the_whole_reply(serve, behaviour):
    fault = answer_of(bot_at(serve(behaviour).url), HURRIED)
    assert fault.cause == Cause.TIMEOUT
    assert "200 ms" in fault.message


def test_a_late_reply_is_never_taken_for_the_next_one(serve):
    given_up = threading.Event()

    def late(exchange):
        given_up.wait()
        exchange.reply({"moves": ["7H"]})

    stub = serve(late)
    bot = bot_at(stub.url)
    assert answer_of(bot, HURRIED).cause == Cause.TIMEOUT
    stub.behaviour = first_moves
    given_up.set()
    assert answer_of(bot) == "4D"


def test_after_five_timeouts_in_a_row_the_rest_is_forfeited_unasked(serve):
    stub = serve(silence)
    games = play(bot_at(stub.url, batch_size=1), deals=10, clock=HURRIED)
    assert causes(games) == [Cause.TIMEOUT] * 20
    assert len(stub.received) <= 5


def test_an_endpoint_that_is_down_for_a_while_loses_no_game(serve):
    stub, readings = serve(up=False), itertools.count()

    def endpoint():  # It is read at the start, and after each failure.
        if next(readings) == 3:
            stub.come_up()
        return Endpoint(stub.url, SECRET)

    assert causes(play(HttpBot(endpoint, LOOPBACK))) == []


@pytest.mark.parametrize(
    "failure",
    [
        lambda e: e.reply(b"", 502),
        lambda e: e.reply(b"", 503),
        raw(b""),
        raw(OK + b"Content-Length: 9\r\n\r\n{"),
    ],
    ids=["502", "503", "hangs up", "dies in mid-reply"],
)
def test_the_same_request_is_sent_again_while_the_endpoint_is_down(serve, failure):
    stub = serve(lambda e: failure(e) if len(stub.received) < 3 else first_moves(e))
    assert answer_of(bot_at(stub.url)) == "4D"
    assert len(stub.received) == 3
    assert len({(request.body, request.headers["webhook-id"]) for request in stub.received}) == 1


def test_one_outage_is_waited_out_once_and_not_for_each_request(serve):
    stub = serve(lambda e: e.reply(b"", 503))
    bot = bot_at(stub.url, patience=0.2)
    fault = answer_of(bot)
    assert (fault.cause, fault.message) == (
        Cause.UNREACHABLE,
        "The endpoint was down for 0.2 s: it answered with status 503.",
    )
    stub.received.clear()
    assert causes(play(bot, deals=10)) == [Cause.UNREACHABLE] * 20
    assert len(stub.received) == 1


def test_an_endpoint_presumed_dead_is_waited_for_only_once_it_has_been_seen_up(serve):
    stub = serve(lambda e: first_moves(e) if len(stub.received) in (2, 5) else e.reply(b"", 503))
    bot = bot_at(stub.url, presumed_dead=True)

    assert answer_of(bot).message == "The endpoint has been down for minutes: it answered with status 503."
    assert not bot.was_up
    assert bot.down_seconds is not None

    assert [answer_of(bot), answer_of(bot)] == ["4D", "4D"]
    assert bot.was_up
    assert bot.down_seconds is None


@pytest.mark.parametrize(
    "old", [{"up": False}, {"behaviour": lambda e: e.reply(b"", 404)}], ids=["down", "404"]
)
def test_an_endpoint_that_its_owner_has_moved_is_followed(serve, old):
    urls = iter([serve(**old).url, serve().url])
    assert answer_of(HttpBot(lambda: Endpoint(next(urls), SECRET), LOOPBACK)) == "4D"


def test_the_gate_is_held_for_each_request_and_its_wait_is_not_the_bots_time(serve):
    stub = serve(lambda e: e.reply(b"", 503) if len(stub.received) == 1 else first_moves(e))
    seen = []

    @contextmanager
    def gate(checkpoint):
        before = len(stub.received)
        time.sleep(1.2 if before else 0)
        yield
        seen.append(len(stub.received) - before)

    assert answer_of(bot_at(stub.url, gate=gate), Clock(move_time_ms=1, time_bank_ms=1000)) == "4D"
    assert seen == [1, 1]


@pytest.mark.parametrize("behaviour", [silence, lambda e: e.reply(b"", 503)], ids=["waiting", "down"])
@pytest.mark.parametrize("ours", [TimeoutError, ConnectionError, ValueError])
def test_a_failure_of_ours_is_never_the_bots_fault(serve, behaviour, ours):
    stub = serve(behaviour)

    def checkpoint():
        if stub.received:
            raise ours("lease lost")

    with pytest.raises(ours, match="lease lost"):
        play(bot_at(stub.url), checkpoint=checkpoint)


def test_a_name_that_turns_private_between_calls_is_refused_before_anything_is_sent(serve):
    stub = serve()
    answers = iter([["8.8.8.8"], ["127.0.0.1"]])
    guard = AddressGuard([], lambda host: next(answers))
    url = f"http://bot.example:{stub.port}/"
    guard.check(url)
    fault = answer_of(bot_at(url, guard=guard))
    assert fault.cause == Cause.UNREACHABLE
    assert "EIGHTS_BOT_NETWORKS" in fault.message
    assert stub.connections == []


def test_no_message_or_log_gives_away_the_url_or_the_secret(serve, caplog):
    def echo(exchange):
        exchange.reply(f"Cannot POST {exchange.path} on {exchange.headers['Host']}; {SECRET}".encode(), 404)

    caplog.set_level(logging.DEBUG)
    said = ""
    for stub in (serve(echo), serve(up=False), serve(silence), serve(raw(OK + b"bad header\r\n\r\n"))):
        bot = bot_at(f"http://hush.example:{stub.port}/hush-path?key=hush-key", patience=0)
        fault = answer_of(bot, HURRIED if stub.behaviour is silence else PATIENT)
        said += json.dumps([fault.message, fault.answer, repr(bot.endpoint), caplog.text])
    assert "Cannot POST" in said
    assert "hush" not in said
    assert SECRET.removeprefix("whsec_") not in said


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command to make a certificate")
def test_https_checks_the_certificate_against_the_name_in_the_url(serve, tmp_path, monkeypatch):
    pem = tmp_path / "bot.pem"
    make = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=bot.example"
    )
    options = ["-addext", "subjectAltName=DNS:bot.example", "-keyout", pem, "-out", pem]
    subprocess.run([*make.split(), *options], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    port = serve(tls=tls).port
    assert "certificate was refused" in answer_of(bot_at(f"https://bot.example:{port}/")).message

    monkeypatch.setattr(sockets, "_tls", lambda: ssl.create_default_context(cafile=pem))
    assert causes(play(bot_at(f"https://bot.example:{port}/"))) == []
    fault = answer_of(bot_at(f"https://other.example:{port}/"))
    assert fault.message == "The endpoint's TLS certificate was refused: it is for another host."


def test_thinking_time_is_each_requests_own_and_a_timeout_takes_all_of_the_clock(serve):
    def thoughtful(exchange):
        time.sleep(0.04)
        first_moves(exchange)

    @contextmanager
    def gate(checkpoint):
        time.sleep(0.2)
        yield

    thinking, began = Thinking(), time.monotonic()
    ask(bot_at(serve(thoughtful).url, gate=gate), [POSITION] * 4, PATIENT, thinking=thinking)
    assert 0.04 <= thinking.seconds <= time.monotonic() - began - 0.2
    assert (thinking.moves, thinking.worst_seconds) == (4, thinking.seconds / 4)
    assert thinking.clock_share == pytest.approx(thinking.seconds / 30.4)
    ask(bot_at(serve(silence).url), [POSITION], HURRIED, thinking=thinking)
    assert thinking.clock_share == 1
