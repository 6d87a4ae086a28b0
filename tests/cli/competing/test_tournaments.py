def test_people_sign_up_with_an_invite_then_join_and_leave(eights, log_in, server, write_bot):
    log_in(server.admin)
    code = eights("invite --max-uses 1 --expires-at +1h --json").json["code"]
    cup = eights("schedule --name Hack --open --json").json["id"]
    eights("signup", server.url, code, "--name", "Team Nine")
    eights("signup", server.url, code, "--name", "Team Ten", code=1)
    write_bot()
    eights("submit --name nine-lives --wait 0")
    assert eights("join --json", cup).json["owner"] == "Team Nine"
    write_bot("1 / 0", file="second.py")
    said = eights("submit second.py --tournament", cup, code=1).out
    assert "nine-lives@2 is rejected" in said
    assert f"can't play in {cup}" in said
    assert eights("leave --json", cup, "nine-lives").json["entrants"] == []

    log_in(server.admin)
    assert "cancelled" in eights("cancel", cup).out
    eights("standings --watch", cup, code=1)
    assert "only a finished one can be verified" in eights("verify", cup, code=1).err
