"""Busy, restarting and mistaken servers, played by a listener of the test's own."""

import gzip
import json

import pytest

from eights.client import ApiError, Client, ClientError, Unreachable, _transport
from eights.client._login import Login, current_login, save_login
from tests.support.commands import CLIENT_VARIABLES
from tests.support.endpoints import StubEndpoint

ME = {"name": "someone", "role": "player"}


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(_transport, "sleep", taken.append)
    return taken


def in_turn(*behaviours):
    waiting = iter(behaviours)
    return StubEndpoint(lambda exchange: next(waiting)(exchange))


def answer(document):
    return lambda exchange: exchange.reply(document)


def busy(status, seconds):
    return lambda exchange: exchange.reply({"detail": "Busy."}, status, **{"Retry-After": seconds})


def hang_up(exchange):
    exchange.close_connection = True


def test_a_busy_server_is_asked_again_when_it_says(pauses):
    with in_turn(busy(429, 3), busy(503, 2), answer(ME)) as stub:
        assert Client(stub.url).me().name == "someone"
    assert pauses == [3, 2]


def test_a_wait_longer_than_the_patience_is_the_callers_to_hear_of():
    with in_turn(busy(429, 3600)) as stub, pytest.raises(ApiError, match="Busy"):
        Client(stub.url).me()


@pytest.mark.parametrize("status", [429, 502, 503, 504, 521, 530])
def test_a_proxy_that_answers_in_the_servers_place_is_waited_out(pauses, status):
    def page(exchange):
        exchange.reply(b"<html>", status)

    with in_turn(page, answer(ME), page) as stub:
        assert Client(stub.url).me().name == "someone"
        with pytest.raises(Unreachable, match=f"its proxy gave status {status}"):
            Client(stub.url, patience=0).me()
    assert pauses == [1]


def test_a_proxys_limit_on_size_is_named():
    with (
        in_turn(lambda e: e.reply(b"<html>", 413)) as stub,
        pytest.raises(ApiError, match="as large as this"),
    ):
        Client(stub.url).submit_source("b", "...")


def test_a_submission_whose_answer_was_lost_is_sent_again_with_the_same_key():
    bot = {
        "name": "b",
        "kind": "uploaded",
        "version": 1,
        "status": "checking",
        "submitted_at": "2031-01-01T00:00Z",
    }
    with in_turn(answer(ME), hang_up, answer(bot)) as stub:
        client = Client(stub.url)
        client.me()
        assert client.submit_source("b", "...", wait=0).version == 1
    _, first, second = stub.received
    assert first.headers["idempotency-key"] == second.headers["idempotency-key"]


def test_a_request_that_could_act_twice_is_not_sent_again():
    with in_turn(answer(ME), hang_up) as stub:
        client = Client(stub.url)
        client.me()
        with pytest.raises(Unreachable):
            client.create_invite()
    assert len(stub.received) == 2


@pytest.mark.parametrize(
    "behaviour",
    [answer(b"<html>"), answer({"hello": 1}), answer([]), lambda exchange: exchange.reply(b"<html>", 404)],
    ids=["page", "other object", "list", "404 page"],
)
def test_some_other_server_is_called_that(behaviour):
    with StubEndpoint(behaviour) as stub:
        for call in (Client(stub.url).me, lambda: list(Client(stub.url).bots())):
            with pytest.raises(Unreachable, match="not as an Eights server"):
                call()


def test_the_token_follows_neither_a_redirect_nor_a_link_to_another_server():
    with StubEndpoint() as other:
        page = {"items": [], "next": f"{other.url}v1/bots?cursor=7"}
        with in_turn(answer(page), lambda exchange: exchange.reply(b"", 308, Location=other.url)) as stub:
            with pytest.raises(Unreachable, match="redirects to"):
                list(Client(stub.url, "token").bots())
            assert stub.received[1].target == "/v1/bots?cursor=7"
        assert other.connections == []


def test_a_server_may_live_under_a_path():
    page = {"items": [], "next": "https://public.example/arena/v1/bots?cursor=7"}
    with in_turn(answer(ME), answer(page), answer({"items": []})) as stub:
        client = Client(f"{stub.url}arena/")
        assert client.request("GET", "/v1/me") == ME
        assert list(client.bots()) == []
    targets = [request.target for request in stub.received]
    assert targets == ["/arena/v1/me", "/arena/v1/bots?limit=250", "/arena/v1/bots?cursor=7"]


def test_a_servers_name_may_go_beyond_ascii():
    assert Client("https://faß.example/").url == "https://xn--fa-hia.example"


def test_a_download_that_is_cut_short_is_an_error():
    def cut(exchange):
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\na,b\r\n")
        hang_up(exchange)

    with StubEndpoint(cut) as stub, pytest.raises(Unreachable, match="cut short"):
        list(Client(stub.url).download("cup", "rounds"))


def test_the_environments_proxy_is_used_except_for_this_machine(monkeypatch):
    with StubEndpoint(answer(ME)) as proxy, StubEndpoint(answer(ME)) as local:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "nowhere.invalid")
        Client("http://eights.invalid").me()
        Client(local.url).me()
    assert [request.target for request in proxy.received] == ["http://eights.invalid/v1/me"]


def test_a_server_elsewhere_is_asked_to_compress(monkeypatch):
    def compressing(exchange):
        exchange.reply(gzip.compress(json.dumps(ME).encode()), **{"Content-Encoding": "gzip"})

    with StubEndpoint(compressing) as proxy, StubEndpoint(answer(ME)) as local:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "nowhere.invalid")
        client = Client("http://eights.invalid")
        assert client.me().name == json.loads(b"".join(client.download("cup", "games")))["name"] == "someone"
        Client(local.url).me()
    assert [sent.headers["accept-encoding"] for sent in (*proxy.received, *local.received)] == [
        "gzip",
        "gzip",
        "identity",
    ]


def test_a_saved_token_goes_only_to_its_own_server(tmp_path, monkeypatch):
    for name in CLIENT_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("EIGHTS_LOGIN_FILE", str(saved := tmp_path / "login.json"))
    save_login(Login("https://a.example", "for-a"))
    assert current_login() == current_login("HTTPS://A.example/") == Login("https://a.example", "for-a")
    assert current_login("https://b.example") == Login("https://b.example", None)
    monkeypatch.setenv("EIGHTS_TOKEN", "given")
    assert current_login() == Login("https://a.example", "given")
    saved.write_text(json.dumps([]))
    with pytest.raises(ClientError, match="eights login"):
        current_login()
