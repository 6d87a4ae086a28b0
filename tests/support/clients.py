"""HTTP clients for a server under test."""

import itertools
from contextlib import closing
from http.client import HTTPConnection

import requests

_player_numbers = itertools.count(1)


class HttpClient(requests.Session):
    """A `requests` session whose get, post, patch and delete take paths (or whole URLs, such as `next`)."""

    def __init__(self, url, token=None, name=None):
        super().__init__()
        self.url, self.token, self.name = url, token, name
        self.trust_env = False
        # A kept-alive connection would break when a test restarts the API.
        self.headers["Connection"] = "close"
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, url, **options):
        options.setdefault("timeout", 120)
        return super().request(method, self.url + url if url.startswith("/") else url, **options)


class Reachable:
    """The clients of anything that has a `url` and an `admin_token`."""

    @property
    def admin(self):
        return HttpClient(self.url, self.admin_token, "admin")

    @property
    def anonymous(self):
        return HttpClient(self.url)

    def player(self, name=None):
        """Make a new player, and return a client signed in as them, with `.name` and `.token`."""
        name = name or f"player-{next(_player_numbers)}"
        made = self.admin.post("/v1/users", json={"name": name, "role": "player"})
        assert made.status_code == 201, made.text
        return HttpClient(self.url, made.json()["token"], name)

    def send_request(self, path):
        """Send an anonymous GET without waiting. The block's value has `getresponse()`."""
        connection = HTTPConnection(self.url.removeprefix("http://"), timeout=120)
        connection.request("GET", path)
        return closing(connection)

    def health(self):
        """The body of /health, or an empty dict while nothing answers."""
        try:
            return self.anonymous.get("/health").json()
        except requests.ConnectionError:
            return {}
