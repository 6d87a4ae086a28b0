"""openapi/bot-protocol.json is valid, and describes what endpoints are really sent."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator

from eights import View
from eights.arena.endpoints import AddressGuard, Endpoint, HttpBot, new_secret
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock
from eights.arena.turns import ALWAYS_SENT, OPTIONAL
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS
from tests.support.endpoints import StubEndpoint

SPEC = json.loads((Path(__file__).parents[3] / "openapi/bot-protocol.json").read_text())
OPERATION = SPEC["paths"]["/"]["post"]


def validate(document, schema_name):
    """As the spec says, but with no room for fields that it doesn't describe."""
    closed = {
        name: {**schema, "additionalProperties": False} if "properties" in schema else schema
        for name, schema in SPEC["components"]["schemas"].items()
    }
    schema = {"$ref": f"#/components/schemas/{schema_name}", "components": {"schemas": closed}}
    Draft202012Validator(schema).validate(document)


def test_the_spec_and_its_examples_are_valid():
    OpenAPIV31SpecValidator(SPEC).validate()
    request = OPERATION["requestBody"]["content"]["application/json"]["example"]
    reply = OPERATION["responses"]["200"]["content"]["application/json"]["example"]
    validate(request, "Request")
    validate(reply, "Reply")
    validate({"moves": [{"error": "why"}], "turn_fields": [*ALWAYS_SENT, *OPTIONAL]}, "Reply")
    view = View.from_json({**request["turns"][0], "rules": request["rules"]})
    assert reply["moves"][0] in view.legal_moves


@pytest.mark.parametrize("ruleset", RULESETS)
def test_real_requests_conform_to_the_spec(ruleset):
    with StubEndpoint() as stub:
        bot = HttpBot(lambda: Endpoint(stub.url, new_secret()), AddressGuard(["127.0.0.1"]))
        dealing = Dealing("seed", ["remote@1", "greedy@1", "random@1"], duplicate=False)
        bots = [bot, HouseBot("greedy"), HouseBot("random")]
        games = play_deals(bots, dealing, range(2), RULESETS[ruleset].rules, Clock(time_bank_ms=30_000))
    assert not any(game.faults for game in games)
    assert stub.received
    for request in stub.received[:: len(stub.received) // 6 + 1]:
        validate(json.loads(request.body), "Request")
        assert request.headers["content-type"] == "application/json"
        for header in OPERATION["parameters"]:
            Draft202012Validator(header["schema"]).validate(request.headers[header["name"]])
