from tests.support.pages import Visitor, errors_on
from tests.support.work import schedule


def test_the_organiser_adds_and_removes_a_webhook_that_nobody_else_sees(server):
    tournament = schedule(server.admin, [], open=True)
    page, url = f"/tournaments/{tournament}/webhooks", f"{server.url}/<b>hook"
    organiser = Visitor(server.url, server.admin_token)
    assert list(errors_on(organiser.send_form(page, url=url))) == ["events"]
    assert list(errors_on(organiser.send_form(page, url="chat", events="ranks.changed"))) == ["url"]
    assert organiser.send_form(page, url=url, events="ranks.changed").status_code == 303

    [made] = server.admin.get(f"/v1{page}").json()["items"]
    shown = organiser.get(page).text
    assert made["events"] == ["ranks.changed"] and made["secret"] in shown and "&lt;b&gt;hook" in shown
    for token, status in (None, 401), (server.player().token, 403):
        other = Visitor(server.url, token)
        answers = (
            other.get(page),
            other.send_form(page, url=url),
            other.send_form(f"{page}/{made['id']}/remove"),
        )
        assert [answer.status_code for answer in answers] == [status] * 3

    assert organiser.send_form(f"{page}/{made['id']}/remove").status_code == 303
    assert server.admin.get(f"/v1{page}").json()["items"] == []
