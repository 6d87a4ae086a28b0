def test_a_bot_need_be_named_only_by_who_has_several(eights, log_in, write_bot):
    me = log_in().name
    assert "no bot on this server yet" in eights("logs", code=1).err
    write_bot("1 / 0")
    eights("submit --wait 0")
    assert f"{me} has no faults" in eights("faults").out
    eights(f"submit --wait 0 --name {me}-2")
    assert f"{me}, {me}-2" in eights("faults", code=2).err
