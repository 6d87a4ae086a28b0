"""How a person is known: by student id, login or email, and only then by name."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from eights_service.model.names import name_key

ID_KINDS = ("student_id", "login", "lms_id", "github")
"""`lms_id` is a course system's own number for someone, such as Canvas's ID."""
MAX_ID_LENGTH = 255

_EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s]{1,190}")
_ROUNDED = re.compile(r"[0-9][.,][0-9]+e\+[0-9]+", re.IGNORECASE)
# What is added to a name that someone else has already.
_NAMESAKE_MARK = re.compile(r" \(([0-9]+|\S+@\S+)\)$")


def clean_email(text: str) -> str:
    """Raises ValueError."""
    email = text.strip()
    if not (_EMAIL.fullmatch(email) and email.isprintable()):
        raise ValueError(f"{email[:80]!r} is not an email address.")
    return email


def clean_id(text: str) -> str:
    """An id is text, and keeps its zeros. Raises ValueError."""
    value = text.strip()
    if not (1 <= len(value) <= MAX_ID_LENGTH and value.isprintable()):
        raise ValueError(f"An id is 1 to {MAX_ID_LENGTH} visible characters, not {value[:80]!r}.")
    if _ROUNDED.fullmatch(value):
        raise ValueError(f"A spreadsheet has rounded the id to {value}. Send the list as it was exported.")
    return value


def same_id(one: str, other: str) -> bool:
    """Also if a spreadsheet has dropped the zeros before one of them."""
    return one.casefold().lstrip("0") == other.casefold().lstrip("0")


@dataclass(frozen=True, slots=True)
class Identity:
    name: str
    email: str | None = None
    ids: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_ids(self) -> bool:
        """Whether there is more to go by than the name."""
        return bool(self.email or self.ids)

    @property
    def keys(self) -> list[tuple[str, str]]:
        """What nobody else has. A login that is an address counts as an email."""
        pairs = [*self.ids.items(), *([("email", self.email)] if self.email else [])]
        return [
            ("email" if kind == "login" and "@" in value else kind, value.casefold()) for kind, value in pairs
        ]

    @property
    def name_words(self) -> tuple[str, ...]:
        """The same for "Alpha, Ann", "Ann Alpha" and her namesake "Ann Alpha (2)"."""
        last, _, first = name_key(_NAMESAKE_MARK.sub("", self.name)).partition(",")
        return (*first.split(), *last.split())

    def ids_over(self, earlier: Mapping[str, str]) -> dict[str, str]:
        """Earlier ids with these laid over them. One that has only lost its zeros or its case stays."""
        kept = {kind: old for kind, old in earlier.items() if same_id(old, self.ids.get(kind, old))}
        return {**self.ids, **{kind: max(old, self.ids.get(kind, ""), key=len) for kind, old in kept.items()}}

    def contradiction(self, other: "Identity") -> str | None:
        """The kind of id that shows these to be two people, if one does.

        Logins and emails change and course systems differ, so the surest id that both have decides.
        """
        if "student_id" in self.ids and "student_id" in other.ids:
            return None if same_id(self.ids["student_id"], other.ids["student_id"]) else "student_id"
        if not set(self.keys).isdisjoint(other.keys):
            return None
        shared = [kind for kind in ID_KINDS if kind in self.ids and kind in other.ids]
        return next((kind for kind in shared if not same_id(self.ids[kind], other.ids[kind])), None)


class Directory:
    """People by number, to be looked up."""

    def __init__(self, people: Mapping[int, Identity]) -> None:
        self._people: dict[int, Identity] = {}
        self._by_key: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._by_name: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for number, person in people.items():
            self.add(number, person)

    def __getitem__(self, number: int) -> Identity:
        return self._people[number]

    def add(self, number: int, person: Identity) -> None:
        self._people[number] = person
        self._by_name[person.name_words].append(number)
        for key in person.keys:
            self._by_key[key].append(number)

    def by_ids(self, person: Identity) -> list[int]:
        """Those who share an id, a login or the email with this person."""
        return list(dict.fromkeys(number for key in person.keys for number in self._by_key.get(key, ())))

    def by_name(self, person: Identity) -> list[int]:
        return list(self._by_name.get(person.name_words, ()))
