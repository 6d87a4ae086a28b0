import pytest

from eights_service.model.names import bot_name_from, clean_bot_name, clean_user_name


@pytest.mark.parametrize(
    ("name", "bot"),
    [
        ("Ida O'Neil", "Ida-O-Neil"),
        ("राहुल शर्मा", "राहुल-शर्मा"),
        ("பிரியா", "பிரியா"),
        ("\u093e_(Ida).", "Ida"),
        ("x" * 100, "x" * 64),
    ],
)
def test_a_name_gives_a_valid_bot_name_that_keeps_its_vowel_signs(name, bot):
    assert clean_bot_name(bot_name_from(name)) == bot


@pytest.mark.parametrize("name", ["\u3164", "\u115f\u1160", "\uffa0 \uffa0", "\u2800", "\u200d", "\ufe0f"])
@pytest.mark.parametrize("clean", [clean_user_name, clean_bot_name])
def test_a_name_that_shows_nothing_is_refused(clean, name):
    with pytest.raises(ValueError, match=r"invisible|letter"):
        clean(name)
