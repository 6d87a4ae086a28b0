import pytest

from eights_service.http.links import absolute_url
from tests.support.apps import serving_app

SOURCE = "def play(view):\n    return view.legal_moves[0]\n"
PUBLIC = "https://uni.example/cs/cup"


@pytest.fixture
def app(settings):
    with serving_app(settings, public_url=PUBLIC) as served:
        served.flask.add_url_rule("/link", "link", lambda: absolute_url("/v1/me"))
        yield served


def test_links_follow_the_public_url_whatever_the_proxy_sends(app):
    for prefix in "", "/cs/cup":
        page = app.anonymous.get(f"{prefix}/v1/bots?limit=1", headers={"Host": "elsewhere.example"}).json()
        assert page["next"].startswith(f"{PUBLIC}/v1/bots?limit=1&cursor=")
    made = app.admin.post("/v1/bots", json={"name": "mine", "source": SOURCE})
    assert made.headers["Location"] == "/cs/cup/v1/bots/mine"
    assert app.anonymous.get("/link").text == f"{PUBLIC}/v1/me"
    assert app.anonymous.get("/openapi.json").json()["servers"] == [{"url": PUBLIC}]


def test_a_prefix_that_is_also_a_path_of_ours_is_not_taken_off_twice(settings):
    with serving_app(settings, public_url="https://uni.example/bots") as app:
        assert "greedy" in app.anonymous.get("/bots/greedy").text
        assert app.anonymous.get("/bots/greedy").status_code == 200
