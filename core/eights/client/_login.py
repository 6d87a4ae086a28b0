"""The server and token that `eights login` saves."""

import json
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import click

from eights.client._errors import ClientError
from eights.client._transport import clean_url

DEFAULT_URL = "http://127.0.0.1:8808"


@dataclass(frozen=True, slots=True)
class Login:
    url: str
    token: str | None = field(repr=False)


def login_path() -> Path:
    return Path(os.environ.get("EIGHTS_LOGIN_FILE") or Path(click.get_app_dir("eights"), "login.json"))


def current_login(url: str | None = None) -> Login:
    """The given URL, else the environment's, else the saved one. A saved token goes to no other server."""
    url, token = url or os.environ.get("EIGHTS_URL"), os.environ.get("EIGHTS_TOKEN")
    saved = None if url and token else _saved_login()
    url = clean_url(url or (saved.url if saved else DEFAULT_URL))
    return Login(url, token or (saved.token if saved and saved.url == url else None))


def save_login(login: Login) -> None:
    """Replace the saved login, in a file that only its owner can read."""
    path = login_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False, encoding="utf-8") as file:
        json.dump({"url": login.url, "token": login.token}, file)
    Path(file.name).replace(path)


def _saved_login() -> Login | None:
    path = login_path()
    try:
        saved = json.loads(path.read_bytes())
        return Login(str(saved["url"]), str(saved["token"]))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError):
        raise ClientError(f"The saved login in {path} can't be read. Run `eights login URL` again.") from None
