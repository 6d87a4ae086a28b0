"""A bot that dials in, written as a user would with `requests`."""

import threading
from contextlib import suppress

import requests


def first_legal(request):
    return {"moves": [turn["legal_moves"][0] for turn in request["turns"]]}


class Dialler:
    """Polls from a thread between `plug_in()` and `unplug()`, or inside a `with`.

    `answer(request)` gives the next body but for its id, or None to leave the request unanswered.
    """

    def __init__(self, client, name, answer=first_legal, **query):
        self.answer = answer
        self.requests, self.statuses = [], set()
        self._url, self._query = f"{client.url}/v1/bots/{name}/poll", {"wait": 1, **query}
        self._headers = {"Authorization": f"Bearer {client.token}"}
        self._unplugged = threading.Event()

    def plug_in(self):
        self._unplugged.clear()
        self._thread = threading.Thread(target=self._poll, daemon=True)
        self._thread.start()
        return self

    def unplug(self):
        """The request in hand is never answered."""
        self._unplugged.set()
        self._thread.join()

    __enter__ = plug_in

    def __exit__(self, *_):
        self.unplug()

    def _poll(self):
        body = {}
        with requests.Session() as session:
            session.trust_env = False
            while not self._unplugged.is_set():
                reply = None
                with suppress(requests.RequestException):
                    reply = session.post(
                        self._url, params=self._query, json=body, headers=self._headers, timeout=90
                    )
                    self.statuses.add(reply.status_code)
                if reply is None or not reply.ok:
                    self._unplugged.wait(0.2)
                elif reply.status_code == 204:
                    body = {}
                else:
                    self.requests.append(request := reply.json())
                    answer = self.answer(request)
                    body = {"id": request["id"], **answer} if answer else {}


def register(client, name, **fields):
    made = client.post("/v1/bots", json={"name": name, "connect": True, **fields})
    assert made.status_code == 201, made.text
    return made.json()


def verdict(client, name):
    """The bot, once its admission has ended."""
    for _ in range(4):
        if (bot := client.get(f"/v1/bots/{name}?wait=30").json())["status"] != "checking":
            return bot
    raise AssertionError(f"{name} is still being checked")
