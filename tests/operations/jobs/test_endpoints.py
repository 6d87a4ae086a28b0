"""Where each version of an HTTP bot is called, as versions come, are judged and are changed."""

import pytest

from eights.arena.admission import Admission
from eights_service.operations.bots import catalog, submitting
from eights_service.operations.bots.endpoints import EndpointChange
from eights_service.operations.jobs import fetching
from eights_service.operations.jobs.committing import commit_check
from tests.support.jobs import NEVER_CALLED

SECRET = "whsec_" + "B" * 32


class Remote:
    """URLs are given and shown by their paths."""

    def __init__(self, desk):
        self.desk, self.ctx, self.user = desk, desk.ctx, desk.user

    def submit(self, path, **options):
        change = EndpointChange(url=path and NEVER_CALLED + path, **options)
        return submitting.submit(self.ctx, self.user, submitting.Submission("remote", change))

    def patch(self, reference, path):
        catalog.change_endpoint(self.ctx, self.user, reference, EndpointChange(url=NEVER_CALLED + path))

    def judge(self, ready, check=None):
        verdict = Admission(ready, None if ready else "404")
        return commit_check(self.ctx, check or self.desk.claim("http"), verdict, "")

    def endpoint(self, number):
        return fetching.endpoint_of(self.ctx, "remote", number)

    def paths(self, *numbers):
        return [self.endpoint(number).url.removeprefix(NEVER_CALLED) for number in numbers]


@pytest.fixture
def remote(desk):
    remote = Remote(desk)
    remote.submit("first")
    remote.judge(True)
    return remote


def test_nothing_of_a_rejected_version_reaches_the_one_that_plays(remote):
    playing = remote.endpoint(1)

    shown = remote.submit("bad", secret=SECRET, batch_size=1).endpoint

    assert (shown.url, shown.secret, shown.batch_size) == (NEVER_CALLED + "bad", SECRET, 1)
    assert (remote.endpoint(1), remote.endpoint(2).secret) == (playing, SECRET)
    remote.judge(False)
    assert remote.endpoint(1) == playing
    remote.submit(None)
    assert remote.endpoint(1) == playing


def test_an_admitted_version_moves_them_all_and_keeps_the_options_of_the_try_before(remote):
    remote.submit("mistyped", secret=SECRET)
    remote.judge(False)
    remote.submit("good")
    assert remote.paths(1, 2, 3) == ["first", "mistyped", "good"]

    remote.judge(True)

    assert remote.paths(1, 2, 3) == ["good", "mistyped", "good"]
    assert remote.endpoint(1).secret == SECRET


def test_an_older_version_that_is_admitted_later_or_again_moves_nothing(remote):
    remote.submit("second")
    remote.submit("third")
    remote.judge(True)

    remote.judge(True)
    catalog.recheck(remote.ctx, remote.user, "remote@1")
    remote.judge(True)

    assert remote.paths(1, 2, 3) == ["third"] * 3


def test_a_rejected_version_takes_effect_when_a_recheck_admits_it(remote):
    remote.submit("was-down")
    remote.judge(False)
    catalog.recheck(remote.ctx, remote.user, "remote")
    assert remote.paths(1) == ["first"]

    remote.judge(True)

    assert remote.paths(1) == ["was-down"]


@pytest.mark.parametrize(
    ("reference", "paths"),
    [("remote", ["moved", "moved"]), ("remote@1", ["moved", "second"]), ("remote@2", ["first", "moved"])],
)
def test_a_change_takes_effect_at_once_for_the_versions_that_it_names(remote, reference, paths):
    remote.submit("second")

    remote.patch(reference, "moved")

    assert remote.paths(1, 2) == paths


def test_a_url_that_was_changed_during_its_admission_does_not_take_effect_unchecked(remote):
    remote.submit("second")
    check = remote.desk.claim("http")
    remote.patch("remote@2", "unchecked")

    assert not remote.judge(True, check)

    assert remote.paths(1, 2) == ["first", "unchecked"]
