from pathlib import Path


def test_tokens_are_never_made_with_nowhere_to_put_them(eights, log_in, server):
    log_in(server.admin)
    Path("class.csv").write_text("name\nLate Comer\n")
    Path("tokens.csv").write_text("last term's")
    assert "tokens.csv exists" in eights("roster import class.csv -o tokens.csv", code=1).err
    assert "No such file" in eights("roster import class.csv -o missing/tokens.csv", code=1).err
    assert Path("tokens.csv").read_text() == "last term's"
    assert eights("roster import class.csv --json").json["items"][0]["status"] == "new"
    assert "Late Comer,,player,existing," in eights("roster import class.csv").out
    again = eights("roster import class.csv -o again.csv").err
    assert "--renew-tokens" in again
    assert "tokens are in" not in again


def test_a_bad_roster_names_its_row_and_leaves_no_file(eights, log_in, server):
    log_in(server.admin)
    Path("class.csv").write_text("name,role\nGood Row,player\nBad Row,wizard\n")
    assert "row 3" in eights("roster import class.csv -o tokens.csv", code=1).err.lower()
    assert not Path("tokens.csv").exists()
