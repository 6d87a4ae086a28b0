"""What the templates can call, and how figures are written in them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from secrets import token_hex
from typing import Any
from urllib.parse import quote, urlencode

from flask import Flask, request, url_for
from jinja2 import StrictUndefined
from markupsafe import Markup

from eights.arena.uploads import LANGUAGES, PYTHON
from eights.kinds import KINDS
from eights.ranking.names import EntrantName
from eights.references import BotReference
from eights_service.http.web import names, visitors
from eights_service.http.web.games import captions
from eights_service.operations import access


def configure(app: Flask) -> None:
    templates = app.jinja_env
    templates.undefined = StrictUndefined
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.globals.update(visitor=visitors.visitor, form_token=visitors.form_token, asset=asset, here=here)
    templates.globals.update(access=access, may=may)
    templates.globals.update(short_names=names.short_names, repeated=names.repeated, new_form_id=token_hex)
    templates.tests["same_entrant"] = lambda one, other: reference(one) == reference(other)
    templates.filters.update(
        number=number,
        counted=counted,
        percent=percent,
        wins=wins,
        duration=duration,
        local_time=local_time,
        card_name=captions.card_name,
        cause=captions.cause_in_words,
        reference=reference,
        as_options=as_options,
        kind=KINDS.__getitem__,
        kind_title=kind_title,
        main_file=main_file,
    )


def may(permission: access.Permission[Any], thing: object = None) -> bool:
    """Whether the visitor has one of the permissions in `access`."""
    return access.may(visitors.visitor(), permission, thing)


def kind_title(name: str) -> str:
    kind = KINDS[name]
    return f"{kind.title} in {LANGUAGES[kind.language].title}" if kind.language else kind.title


def main_file(kind: str) -> str:
    """What an upload of this kind is called if it came with no name."""
    return LANGUAGES[KINDS[kind].language or PYTHON.name].main_file


def asset(name: str) -> str:
    return url_for("web.assets.static", filename=name)


def here(**changes: object) -> str:
    """This page's address, with some of its query changed."""
    query = {**request.args.to_dict(), **changes}
    given = urlencode({name: value for name, value in query.items() if value is not None})
    return quote(request.script_root + request.path) + (f"?{given}" if given else "")


def reference(entrant: EntrantName) -> str:
    """How a request names an entrant. Takes anything with a bot's name and a version."""
    return str(BotReference(entrant.bot, entrant.version))


def as_options(values: Iterable[object]) -> list[tuple[object, object]]:
    """Options that are their own labels."""
    return [(value, value) for value in values]


def number(value: float) -> str:
    return f"{value:,.0f}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def wins(count: float) -> str:
    """A shared win counts as a part of one."""
    return f"{count:,.1f}".removesuffix(".0")


def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}"


def duration(seconds: float) -> str:
    for size, unit in ((86_400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= 1.5 * size:
            return counted(round(seconds / size), unit)
    return counted(max(round(seconds), 1), "second")


def local_time(time: datetime) -> Markup:
    """In UTC; a script rewrites it in the reader's own zone."""
    time = time.astimezone(UTC)
    return Markup('<time datetime="{}">{}</time>').format(
        time.isoformat(timespec="seconds"), f"{time:%Y-%m-%d %H:%M} UTC"
    )
