import pytest


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("schedule greedy random --games 0", "--games: "),
        ("schedule greedy random --table-size 9", "--table-size: "),
        ('schedule greedy random --rules {"hand_size":0}', "--rules hand_size: "),
        ("schedule bot.py greedy", "not by its file"),
        ("logs nobody", "`eights bots` lists"),
        ("gradebook Lab-3", "`eights tournaments` lists"),
    ],
)
def test_a_refusal_is_put_in_the_commands_own_words(eights, log_in, server, typed, words):
    log_in(server.admin)
    assert words in eights(typed, code=1).err
