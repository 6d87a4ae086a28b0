from contextlib import closing
from dataclasses import replace
from ipaddress import ip_network

import pytest

from eights import View
from eights.arena.match import ask
from eights.arena.records import Clock
from eights_service.operations.jobs import outages
from eights_workers.bots import BotMaker
from tests.support.endpoints import StubEndpoint, first_moves
from tests.support.jobs import Desk


@pytest.fixture
def settings(settings):
    return replace(settings, bot_networks=(ip_network("127.0.0.0/8"),))


def test_a_dead_endpoint_is_not_waited_for_in_every_piece_and_is_forgiven_when_it_answers(ctx):
    desk = Desk(ctx)
    desk.start([desk.endpoint("remote"), "greedy"])
    [remote] = [entrant for entrant in desk.claim("http").table if entrant.kind == "http"]

    def piece(failures):
        stub.received.clear()
        stub.behaviour = lambda e: first_moves(e) if len(stub.received) > failures else e.reply(b"", 503)
        with maker.bot(remote) as bot:
            return ask(bot, [View.of(hand="4D 7H", top_card="7D")], Clock(time_bank_ms=30_000))[0]

    def was_down_for(seconds):
        outages.note(ctx, remote.bot_id, stub.url, was_up=False, down_seconds=seconds)

    with StubEndpoint() as stub, closing(BotMaker(ctx)) as maker:
        desk.sql("UPDATE bots SET url = %s WHERE name = 'remote'", stub.url)
        was_down_for(60)
        assert piece(failures=2) == "4D"

        was_down_for(outages.DEAD_AFTER_SECONDS)
        for _ in range(2):
            assert "down for minutes" in piece(failures=2).message
        assert not outages.is_dead(ctx, remote.bot_id, stub.url + "moved")

        assert piece(failures=0) == "4D"
        assert piece(failures=2) == "4D"
