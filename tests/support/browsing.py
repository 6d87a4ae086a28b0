"""Going through the pages as a person would, by the words on links and buttons, with no browser."""

import re
from base64 import b64decode
from html import unescape
from types import SimpleNamespace

from tests.support.pages import Visitor, errors_on, form_values, links_on


class Tab:
    """Holds the page that was last loaded."""

    def __init__(self, site, user=None, path="/"):
        self.visitor = Visitor(site.url, user and user.token)
        self.open(path)

    @property
    def words(self):
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", self.page.text)).split())

    @property
    def errors(self):
        return errors_on(self.page)

    def open(self, path):
        return self._arrive(self.visitor.get(path), 200)

    def click(self, *links):
        for link in links:
            self.open(links_on(self.page)[link])
        return self

    def press(self, button, status=200, file=None, **typed):
        """Sends the first form whose button begins with these words, with `typed` over what it holds."""
        for action, form in re.findall(r'<form [^>]*action="([^"]*)"(.*?)</form>', self.page.text, re.DOTALL):
            if pressed := re.search(rf"<button([^>]*)>(?:<svg.*?</svg>)?{re.escape(button)}", form):
                if unknown := [name for name in typed if f'name="{name}"' not in form]:
                    raise LookupError(f"The form has no field {unknown}")
                own = {k: unescape(v) for k, v in re.findall(r'name="(.*?)" value="(.*?)"', pressed[1])}
                data = {**form_values(SimpleNamespace(text=form)), **own, **typed}
                answer = self.visitor.post(unescape(action), data=data, files=file and {"file": file})
                return self._arrive(answer, status)
        raise LookupError(f"There is no button '{button}' in: {self.words}")

    def download(self, link):
        """A file that the page itself carries."""
        return b64decode(links_on(self.page)[link].partition(",")[2]).decode("utf-8-sig")

    def text_of(self, id):
        return unescape(re.search(rf'id="{id}"[^>]*>([^<]*)', self.page.text)[1])

    def _arrive(self, answer, status):
        self.page = self.visitor.get(answer.headers["Location"]) if answer.status_code == 303 else answer
        assert self.page.status_code == status, self.words
        return self
