import pytest
from flask import Response

from eights_service.http.app import create_app
from eights_service.model.errors import NotFound
from eights_service.store.errors import DatabaseUnavailable


def export(settings, chunks, failure):
    def stream():
        yield from chunks
        raise failure

    app = create_app(settings)
    app.add_url_rule("/v1/export", "export", lambda: Response(stream()))
    return app.test_client().get("/v1/export")


@pytest.mark.parametrize(("failure", "status"), [(NotFound("Deleted."), 404), (DatabaseUnavailable(), 503)])
def test_a_download_that_fails_before_its_first_byte_is_a_problem(settings, failure, status):
    answer = export(settings, [], failure)
    assert (answer.status_code, answer.mimetype) == (status, "application/problem+json")


def test_one_that_fails_later_is_cut_and_never_looks_whole(settings):
    answer = export(settings, [b"first"], NotFound("Deleted."))
    assert next(answer.response) == b"first"
    with pytest.raises(ConnectionResetError):
        next(answer.response)
