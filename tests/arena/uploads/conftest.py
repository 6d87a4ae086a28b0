import pytest

from eights.arena.uploads import LocalBot, UploadedBot


@pytest.fixture
def confined(sandbox):
    """Makes a bot of a bundle in any language."""
    return lambda bundle: UploadedBot(sandbox, bundle)


@pytest.fixture(params=["sandboxed", "local"])
def anywhere(request):
    """The same, in a sandbox and then out of one: they must play alike."""
    return LocalBot if request.param == "local" else request.getfixturevalue("confined")
