"""What the pages of groups and of people share."""

from collections.abc import Iterable
from functools import partial
from typing import Any, TypeVar

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights_service.http.serving import current_context
from eights_service.http.web.choices import every_item
from eights_service.http.web.forms import Form, query_paging, see_other
from eights_service.http.web.spreadsheet_forms import ID_LABELS
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import Conflict
from eights_service.model.names import name_key
from eights_service.model.paging import Page
from eights_service.model.users import User
from eights_service.operations.access import RUN_GROUP, require, require_admin
from eights_service.operations.accounts import erasing
from eights_service.operations.groups import groups, members
from eights_service.operations.groups.groups import Group
from eights_service.operations.groups.members import Member

Person = TypeVar("Person", Member, User)

ID_FIELDS = tuple(f"ids.{kind}" for kind in ID_LABELS)
_PEOPLE_ON_A_PAGE = 200


def group_for_staff(group_id: str) -> Group:
    group = groups.get_group(current_context(), visitor(), group_id)
    require(visitor(), RUN_GROUP, group)
    return group


def group_or_server(group_id: str | None) -> Group | None:
    """For a page that staff have for their group, and admins for the whole server too."""
    if group_id is None:
        require_admin(visitor())
        return None
    return group_for_staff(group_id)


def all_members(group: Group) -> list[Member]:
    return list(every_item(partial(members.list_members, current_context(), visitor(), group.id)))


def searched(people: Iterable[Person]) -> Page[Person]:
    """A page of those who have every word of the search in their name, email or ids."""
    words = name_key(request.args.get("q", "")).split()
    found = [each for each in people if all(word in _searchable(each) for word in words)]
    return query_paging(_PEOPLE_ON_A_PAGE).slice(found)


def details_of(person: Member | User) -> dict[str, str]:
    """To fill a form with."""
    ids = {f"ids.{kind}": text for kind, text in person.ids.items()}
    return {"name": person.name, "email": person.email or "", "role": person.role, **ids}


def details_given(form: Form) -> dict[str, Any]:
    """For a schema to load. An email that was left empty is taken away."""
    ids = {name.removeprefix("ids."): text for name, text in form.filled(*ID_FIELDS).items()}
    return {"email": None, "ids": ids, **form.filled("name", "email", "role")}


def erase_if_sure(name: str) -> None:
    """A tick is asked for, since a browser without scripts asks no question."""
    if "sure" not in request.form:
        raise Conflict("Nobody was erased. Tick the box to say that you mean it.")
    erasing.erase_user(current_context(), visitor(), name)


def render(template: str, group: Group | None, form: Form, **values: Any) -> ResponseReturnValue:
    return render_template(template, group=group, form=form, id_labels=ID_LABELS, **values), form.status


def done(endpoint: str, what: str, **arguments: Any) -> ResponseReturnValue:
    """Leads to a page that says `what` was done, in the words that its template has for it."""
    return see_other(url_for(endpoint, done=what, **arguments))


def _searchable(person: Member | User) -> str:
    texts = person.name, person.display_name, person.email, *person.ids.values()
    return name_key(" ".join(filter(None, texts)))
