from eights.cli.common import terminal


def test_text_is_never_markup_or_a_terminal_escape(capsys):
    text = "[red]a[/nothing] :smile: \x1b]0;title\x07 \x9b2J \r \u202e \ud800"
    terminal.say(text)
    terminal.show(terminal.table(["Name"], [[text]]))
    printed = capsys.readouterr().out
    assert printed.count("[red]a[/nothing] :smile: \\x1b]0;title\\x07 \\x9b2J") == 2
    assert all(line.isprintable() for line in printed.split("\n"))
