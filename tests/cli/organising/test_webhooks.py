from tests.support.work import schedule


def test_a_webhook_is_added_listed_and_removed(eights, log_in, server):
    tournament = schedule(server.admin, [], open=True)
    log_in(server.admin)
    added = eights(f"webhooks {tournament} --add {server.url}/hook --event ranks.changed").out
    [made] = server.admin.get(f"/v1/tournaments/{tournament}/webhooks").json()["items"]
    assert made["events"] == ["ranks.changed"] and made["secret"] in added
    assert "none yet" in eights(f"webhooks {tournament}").out
    assert "no webhooks" in eights(f"webhooks {tournament} --remove {made['id']}").out
