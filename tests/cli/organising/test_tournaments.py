from eights.cli.common import terminal


def test_a_player_deletes_their_own_tournament_once_they_have_agreed(eights, log_in, monkeypatch):
    owner = log_in()
    cup = eights("schedule greedy random --games 2 --watch --json").json["tournament"]
    assert "with 2 games. Add --yes" in eights("delete", cup, code=2).err
    log_in()
    eights("delete --yes", cup, code=1)

    log_in(owner)
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    monkeypatch.setattr(terminal, "confirm", lambda question: False)
    assert "Nothing was changed" in eights("delete", cup, code=1).err
    assert eights("delete --yes --json", cup).json == {"deleted": cup}
    assert "no such tournament" in eights("standings", cup, code=1).err
