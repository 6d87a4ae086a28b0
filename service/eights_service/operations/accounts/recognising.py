"""Telling which rows of a roster are people who have an account already. It refuses rather than guess."""

from collections.abc import Collection, Mapping, Sequence

from eights_service.model.errors import Invalid
from eights_service.model.identities import Directory, Identity
from eights_service.model.names import name_key
from eights_service.sheets.rosters import Person, SkippedRow

_MOST_ERRORS = 20


def distinct(people: Sequence[Person]) -> tuple[list[Person], list[SkippedRow]]:
    """Each person once, and the rows that repeat one. Raises Invalid for rows that can't be told apart."""
    earlier, kept, repeats, errors = Directory({}), [], [], {}
    for person in people:
        own, key = person.identity, name_key(person.name)
        sharing = earlier.by_ids(own)
        twins = (row for row in earlier.by_name(own) if name_key(earlier[row].name) == key)
        if sharing:
            other = earlier[sharing[0]]
            if (differing := own.contradiction(other)) or other.name_words != own.name_words:
                shared = next(kind for kind, value in own.keys if (kind, value) in other.keys)
                errors[person.row] = (
                    f"Row {sharing[0]} has this {shared} too, with another {differing or 'name'}."
                )
            else:
                repeats.append(SkippedRow(person.row, person.name, f"This is row {sharing[0]} again."))
        elif twin := next((row for row in twins if not _differ(own, earlier[row])), None):
            errors[person.row] = (
                f"'{person.name}' is in row {twin} too. "
                "Remove one row or, for two people, give each an email or an id."
            )
        else:
            earlier.add(person.row, own)
            kept.append(person)
    refuse(errors)
    return kept, repeats


def recognise(
    people: Sequence[Person], accounts: Mapping[int, Identity], near: Collection[int], named: Collection[int]
) -> dict[int, int]:
    """The id of each row's account, if it has one. Raises Invalid for the rows in doubt.

    Any account is found by id, login or email. Only those `near` are found by name, and those `named` by a
    row that has nothing else. No message tells anything of the others.
    """
    directory, known, errors = Directory(accounts), {}, {}
    rows: dict[int, int] = {}
    by_name_last = sorted(
        people, key=lambda each: (not directory.by_ids(each.identity), "(" not in each.name)
    )
    for person in by_name_last:
        try:
            found = _by_ids(person, directory, near)
            if found is None:
                found = _by_name(person, directory, near, named, rows)
            if found in rows:
                raise LookupError(f"This row and row {rows[found]} are both like one person who is here.")
        except LookupError as doubt:
            errors[person.row] = str(doubt)
        else:
            if found is not None:
                known[person.row], rows[found] = found, person.row
    refuse(errors)
    return known


def refuse(errors: Mapping[int, str]) -> None:
    """Raises Invalid if any row has an error."""
    if errors:
        raise Invalid({f"row {row}": errors[row] for row in sorted(errors)[:_MOST_ERRORS]})


def _differ(one: Identity, other: Identity) -> bool:
    """For two who share no id or email."""
    return bool(one.contradiction(other) or (one.email and other.email))


def _by_ids(person: Person, directory: Directory, near: Collection[int]) -> int | None:
    own, found = person.identity, []
    for number in directory.by_ids(own):
        account = directory[number]
        shared = {kind for kind, _ in set(own.keys) & set(account.keys)}
        who = f"'{account.name}'" if number in near else "an account outside this group"
        strangers = not (person.makeshift_name or set(own.name_words) & set(account.name_words))
        if kind := own.contradiction(account):
            # Logins are given out again as the years go by.
            if number in near or "email" in shared:
                raise LookupError(f"This row has the {min(shared)} of {who}, but another {kind}.")
        elif strangers and "email" not in shared and own.email and account.email:
            raise LookupError(f"This row has the {min(shared)} of {who}, but another name and email.")
        elif not (strangers and shared == {"lms_id"}):
            found.append(number)
    found = [number for number in found if number in near] or found
    if len(found) > 1:
        raise LookupError("This row's ids and email belong to different people who are here.")
    return found[0] if found else None


def _by_name(
    person: Person,
    directory: Directory,
    near: Collection[int],
    named: Collection[int],
    taken: Collection[int],
) -> int | None:
    own = person.identity
    namesakes = [each for each in directory.by_name(own) if not own.contradiction(directory[each])]
    exact = [each for each in namesakes if name_key(directory[each].name) == name_key(own.name)]
    if "(" in own.name:
        namesakes = exact
    nearby = [each for each in namesakes if each in near]
    if not nearby and not own.has_ids:
        return next((each for each in exact if each in named), None)
    free = [each for each in nearby if each not in taken]
    if not own.has_ids and not any(directory[each].has_ids for each in free):
        free = [each for each in free if each in exact] or free
    fitting = [each for each in free if not _differ(own, directory[each])]
    if len(fitting) > 1:
        raise LookupError(f"Several people here are named '{own.name}'. Give this one's email or id.")
    if not fitting and (free or (nearby and not own.has_ids)):
        other = directory[(free or nearby)[0]]
        raise LookupError(
            f"'{other.name}' is here already{f', with the email {other.email}' if other.email else ''}. "
            "For the same person give that email; for another, add something to the name."
        )
    return fitting[0] if fitting else None
