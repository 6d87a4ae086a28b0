from tests.support.work import schedule


def test_a_bot_need_be_named_only_by_who_has_several(eights, log_in, write_bot):
    me = log_in().name
    assert "no bot on this server yet" in eights("logs", code=1).err
    write_bot("1 / 0")
    eights("submit --wait 0")
    assert f"{me} has no faults" in eights("faults").out
    eights(f"submit --wait 0 --name {me}-2")
    assert f"{me}, {me}-2" in eights("faults", code=2).err


def test_bare_standings_are_those_of_the_users_own_newest_tournament(eights, log_in, server, write_bot):
    def shown():
        return eights("standings --json --url", server.url).json["tournament"]

    def classmates_practice():
        return schedule(server.player(), ["greedy", "random"], games_per_match=2)

    log_in()
    practice = classmates_practice()
    assert "the server's newest" in eights("standings").err
    assert shown() == practice

    mine = eights("schedule greedy random --games 2 --json").json["id"]
    lab = schedule(server.admin, [], open=True)
    practice = classmates_practice()
    assert shown() == mine
    write_bot()
    eights("submit --wait 0 --tournament", lab)
    assert shown() == lab
    eights("logout")
    assert shown() == practice


def test_a_default_name_keeps_its_vowel_signs(eights, log_in, server, write_bot):
    log_in(server.player("प्रिया शर्मा"))
    write_bot()
    assert eights("submit --wait 0 --json").json["name"] == "प्रिया-शर्मा"
