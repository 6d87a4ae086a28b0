import http.client
import json
from contextlib import closing

import pytest

from tests.support.apps import problem


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/v1/bots/" + "x" * 5000, {}, 414),
        ("/v1/bots", {"Cookie": "x" * 10_000}, 431),
        ("/v1/bots", {"Expect": "miracles"}, 417),
    ],
    ids=["address", "header", "expectation"],
)
def test_a_request_that_never_reaches_the_app_is_refused_with_a_problem(server, path, headers, status):
    problem(server.anonymous.get(path, headers=headers), status)


def test_so_is_one_that_is_malformed(server):
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=120)) as client:
        client.request("GET", "/v1/bots", headers={"Content-Length": "some"})
        assert json.load(client.getresponse())["status"] == 400
