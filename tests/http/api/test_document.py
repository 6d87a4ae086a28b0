import re
from collections import Counter
from pathlib import Path

from openapi_spec_validator import OpenAPIV31SpecValidator

ROOT = Path(__file__).parents[3]


def operations(app):
    paths = app.anonymous.get("/openapi.json").json()["paths"]
    return {
        (method.upper(), path): operation
        for path, methods in paths.items()
        for method, operation in methods.items()
        if method != "parameters"
    }


def test_the_committed_document_is_the_one_served(app):
    same = (ROOT / "openapi" / "openapi.json").read_bytes() == app.anonymous.get("/openapi.json").content
    assert same, "Run: python -m eights_service.http.openapi > openapi/openapi.json"


def test_the_document_is_valid_openapi_3_1(app):
    OpenAPIV31SpecValidator(app.anonymous.get("/openapi.json").json()).validate()


def test_every_api_route_is_described_under_a_name_of_its_own(app):
    described = operations(app)
    routes = [rule for rule in app.flask.url_map.iter_rules() if rule.rule.startswith("/v1/")]
    assert sum(path.startswith("/v1/") for _, path in described) == len(routes)
    assert all(operation["summary"] for operation in described.values())
    assert max(Counter(operation["operationId"] for operation in described.values()).values()) == 1


def test_the_docs_list_every_route(app):
    page = (ROOT / "docs" / "api.md").read_text()
    assert [route for route in operations(app) if "`{} {}`".format(*route) not in page] == []


def test_the_browsable_docs_need_nothing_from_another_host(app):
    page = app.anonymous.get("/docs")
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    needed = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert [app.anonymous.get(f"/{path}").status_code for path in needed] == [200] * 4
