"""Using the pages without a browser, and a large tournament to look at."""

import random
import re
from html import unescape

from eights_service.operations.results.recording import Recording, record_games
from eights_service.store import matches
from tests.support.clients import HttpClient
from tests.support.jobs import Desk
from tests.support.results import match_of


class Visitor(HttpClient):
    """Keeps cookies as a browser does, and signs in by the form if given a token. It follows no redirect."""

    def __init__(self, url, token=None):
        super().__init__(url)
        self.headers["Accept"] = "text/html"
        if token:
            assert self.send_form("/sign-in", token=token).status_code == 303

    def request(self, method, url, **options):
        return super().request(method, url, **options | {"allow_redirects": False})

    def form_token(self):
        return re.search(r'name="form_token" value="(\w+)"', self.get("/sign-in").text)[1]

    def send_form(self, path, files=None, **fields):
        return self.post(path, data={"form_token": self.form_token(), **fields}, files=files)


def errors_on(page):
    """The messages that a page shows beside its fields, by field."""
    found = re.findall(r'<div id="([\w.]+)-notes">\s*<p class="error">(.*?)</p>', page.text, re.DOTALL)
    return {field: unescape(message) for field, message in found}


def hidden_fields(page):
    found = re.findall(r'<input type="hidden" name="([^"]*)" value="([^"]*)"', page.text)
    return {name: unescape(value) for name, value in found}


def form_values(page):
    """What a browser would send of the page's inputs and selects, left as they are."""
    values = {}
    for kind, name, value, rest in re.findall(
        r'<input(?=[^>]* type="([\w-]+)")(?=[^>]* name="([^"]*)")[^>]* value="([^"]*)"([^>]*)', page.text
    ):
        if kind not in ("radio", "checkbox") or "checked" in rest:
            values.setdefault(name, []).append(unescape(value))
    for name, options in re.findall(r'<select [^>]*name="([^"]*)"(.*?)</select>', page.text, re.DOTALL):
        chosen = re.search(r"<option([^>]* selected)>([^<]*)", options) or re.search(
            r"<option(.*?)>([^<]*)", options
        )
        value = re.search(r'value="([^"]*)"', chosen[1])
        values[name] = [value[1] if value else chosen[2]]
    return values


def links_on(page):
    """Where each link leads, by its text."""
    found = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', page.text, re.DOTALL)
    return {unescape(re.sub(r"<[^>]*>", "", text)).strip(): unescape(address) for address, text in found}


def words_of(page):
    assert page.status_code == 200, page.url
    return " ".join(unescape(re.sub(r"<[^>]*>", "", page.text)).split())


def made_up_round_robin(ctx, names, games_per_match, **fields):
    """A running tournament with every result in, where a bot named earlier is the likelier to win."""
    desk, luck = Desk(ctx), random.Random(8)
    for name in names:
        desk.upload(name)
    tournament_id = desk.start(names, games_per_match=games_per_match, **fields)
    with ctx.db.transaction() as conn:
        for match in matches.of_tournament(conn, tournament_id, limit=10_000):
            first, second = match.entrant_ids
            chance = 0.5 + 0.45 * (second - first) / len(names)
            totals = [(40, 110) if luck.random() < chance else (110, 40) for _ in range(games_per_match)]
            record_games(conn, [Recording(match, match_of(totals))], ctx.settings.limits)
        played = "UPDATE tournaments SET games_done = games_total, revision = revision + 1 WHERE id = %s"
        conn.execute(played, [tournament_id])
    return tournament_id
