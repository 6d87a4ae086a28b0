import pytest

from eights.references import BotReference


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("mine", ("mine", None)),
        ("mine@2", ("mine", 2)),
        (" mine@12 ", ("mine", 12)),
        ("mine@02", ("mine", 2)),
    ],
)
def test_a_reference_is_a_name_and_perhaps_a_version(text, parts):
    assert BotReference.parse(text) == parts


@pytest.mark.parametrize(
    "text", ["mine@", "mine@0", "mine@two", "mine@1@2", "mine@-1", "mine@٢", "m@" + "9" * 10]
)
def test_anything_else_after_the_at_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match=r"as in \w+@2"):
        BotReference.parse(text)
