"""The guard's decisions, with a stand-in resolver. Nothing here opens a socket."""

import socket

import pytest

from eights.arena.endpoints import AddressGuard, AddressRefused, check_secret, new_secret, parse_url


def guard(*networks, **names):
    def resolve(host):
        if host not in names:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return names[host]

    return AddressGuard(networks, resolve)


NOT_PUBLIC = """
    127.0.0.1 127.255.255.254 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.192
    168.63.129.16 198.18.0.1 192.0.2.1 224.0.0.1 240.0.0.1 255.255.255.255
    [::1] [::] [fe80::1] [fc00::1] [fd00:ec2::254] [fec0::1] [ff0e::1] [2001:db8::1] [0:0:0:0:0:0:0:1]
    [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [::127.0.0.1] [::ffff:0:10.0.0.1]
    [64:ff9b::10.0.0.1] [64:ff9b:1::8.8.8.8] [2002:7f00:1::] [2001:0:4136:e378:8000:63bf:3fff:fdd2]
    127.1 2130706433 0x7f000001 0x7F.0.0.1 0177.0.0.1 0 127.0.0.1. 10.1 0251.0376.0251.0376
    \uff11\uff12\uff17.0.0.1 127\u30020\u30020\u30021
""".split()  # noqa: SIM905


@pytest.mark.parametrize("host", NOT_PUBLIC)
def test_an_address_that_is_not_public_is_refused_however_it_is_spelled(host):
    with pytest.raises(AddressRefused, match="EIGHTS_BOT_NETWORKS"):
        guard().check(f"http://{host}:8000/play")


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1111", "64:ff9b::808:808"])
def test_a_public_address_is_permitted(address):
    assert [str(found) for found in guard(bot=[address]).addresses("bot")] == [address]


@pytest.mark.parametrize("address", ["10.0.0.7", "::1", "::ffff:192.168.0.1", "fe80::1%eth0"])
def test_a_name_that_resolves_to_a_private_address_is_refused(address):
    with pytest.raises(AddressRefused) as refusal:
        guard(bot=[address]).check("https://bot/key-123")
    assert address not in str(refusal.value)
    assert "key-123" not in str(refusal.value)


def test_only_the_permitted_addresses_of_a_name_are_used():
    found = guard(bot=["10.0.0.7", "8.8.8.8", "::1"]).addresses("bot")
    assert [str(address) for address in found] == ["8.8.8.8"]


def test_a_name_is_judged_afresh_each_time():
    answers = iter([["8.8.8.8"], ["127.0.0.1"]])
    changing = AddressGuard([], lambda host: next(answers))
    changing.check("http://bot/")
    with pytest.raises(AddressRefused):
        changing.addresses("bot")


def test_allowed_networks_permit_their_own_addresses_and_no_others():
    campus = guard("10.1.0.0/16", "fd12::/16")
    for host in ("10.1.2.3", "[::ffff:10.1.2.3]", "[fd12::1]"):
        campus.check(f"http://{host}/")
    for host in ("10.2.0.1", "127.0.0.1", "[fd13::1]"):
        with pytest.raises(AddressRefused):
            campus.check(f"http://{host}/")


def test_a_name_that_does_not_resolve_yet_may_be_registered_but_gives_no_address():
    guard().check("https://bot.example/")
    with pytest.raises(OSError, match="unknown"):
        guard().addresses("bot.example")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("", "must start with http"),
        ("bot.example/play", "must start with http"),
        ("file:///etc/passwd", "must start with http"),
        ("http:///play", "must start with http"),
        ("http://8.8.8.8@127.0.0.1/", "user name"),
        ("http://8.8.8.8\\@127.0.0.1/", "backslash"),
        ("http://bot/a b", "space"),
        ("http://bot/\r\nHost: other", "control character"),
        ("http://bot/\0", "control character"),
        ("http://bot/\ud800", "control character"),
        ("http://bot:99999/", "port"),
        ("http://bot:0/", "port"),
        ("http://[::1/", "malformed"),
        ("http://[fe80::1%25eth0]/", "valid name"),
        ("http://%31%32%37.0.0.1/", "valid name"),
        ("http://a..b/", "valid name"),
        ("http://a\u200cb/", "valid name"),
        ("http://\u2603.example/", "valid name"),
        ("http://" + "a" * 64 + "/", "valid name"),
        ("http://bot/" + "a" * 2000, "longer than"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_malformed_url_is_refused_with_its_cause(url, cause):
    with pytest.raises(AddressRefused, match=cause):
        guard().check(url)


def test_letters_beyond_ascii_are_encoded_as_a_browser_would():
    url = parse_url("HTTPS://Bücher.example/é?q=%20#part")
    assert (url.host, url.port, url.target) == ("xn--bcher-kva.example", 443, "/%C3%A9?q=%20")


@pytest.mark.parametrize(
    ("written", "called"),
    [
        ("faß.example", "xn--fa-hia.example"),
        ("βόλος.example", "xn--nxasmm1c.example"),
        ("example.ΒΌΛΟΣ", "example.xn--nxasmq6b"),
        ("\u0646\u0627\u0645\u0647\u200c\u0627\u06cc.example", "xn--mgba3gch31f060k.example"),
        ("my_bot.bu\u0308cher\u3002example.", "my_bot.xn--bcher-kva.example."),
        ("XN--n3h.example", "xn--n3h.example"),
    ],
    ids=["sharp s", "final sigma", "capital sigma", "non-joiner", "mixed", "already encoded"],
)
def test_a_host_name_follows_idna_2008(written, called):
    assert parse_url(f"https://{written}:8443/").host == called


def test_a_new_secret_is_valid_and_never_the_same():
    secret = new_secret()
    check_secret(secret)
    assert secret != new_secret()


@pytest.mark.parametrize("text", ["hunter2", "whsec_c2hvcnQ=", "whsec_" + "é" * 40, "whsec_" + "A" * 200])
def test_a_bad_secret_is_refused_without_being_repeated(text):
    with pytest.raises(ValueError, match="24 to 64 random bytes") as refusal:
        check_secret(text)
    assert text not in str(refusal.value)
