import pytest

from tests.support.apps import serving_app

BOARD = "https://board.example"
ALLOWED = "Access-Control-Allow-Origin"


@pytest.fixture
def app(settings):
    with serving_app(settings, cors_origins=(BOARD,)) as served:
        yield served


def test_a_listed_origin_may_send_a_token_and_read_answers_and_refusals(app):
    asking = {"Origin": BOARD, "Access-Control-Request-Method": "POST"}
    preflight = app.anonymous.options("/v1/bots", headers=asking)
    assert preflight.ok and "POST" in preflight.headers["Access-Control-Allow-Methods"]
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    answers = [
        app.anonymous.get(path, headers={"Origin": BOARD}) for path in ("/v1/bots", "/v1/me", "/v1/no")
    ]
    assert [answer.status_code for answer in answers] == [200, 401, 404]
    for answer in preflight, *answers:
        assert answer.headers[ALLOWED] == BOARD and "Access-Control-Allow-Credentials" not in answer.headers


def test_no_other_origin_may_and_none_may_read_the_pages(app):
    for origin in "https://board.example.evil.example", "http://board.example", "null", "*":
        answer = app.anonymous.get("/v1/bots", headers={"Origin": origin})
        assert ALLOWED not in answer.headers and "Origin" in answer.headers["Vary"]
    assert ALLOWED not in app.anonymous.get("/", headers={"Origin": BOARD}).headers


@pytest.mark.parametrize(("origins", "allowed"), [((), None), (("*",), "*")])
def test_it_is_off_by_default_and_a_star_opens_it_to_all(settings, origins, allowed):
    with serving_app(settings, cors_origins=origins) as app:
        assert app.anonymous.get("/v1/bots", headers={"Origin": BOARD}).headers.get(ALLOWED) == allowed
