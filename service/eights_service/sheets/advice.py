"""Refusals that an option for reading the file would mend, worded for the API's query."""

from collections.abc import Mapping

from eights_service.model.errors import Advice, Invalid

HOW_TO_GIVE = {
    "encoding": "Name it with ?encoding=, or save the file as CSV UTF-8.",
    "sheet": "Name one with ?sheet=.",
    "name_column": "Or say which is which, with ?name_column= and its like.",
    "role_column": "To read no roles, send an empty ?role_column=.",
}


def in_query_terms(advice: Advice) -> str:
    readings = [f"{text!r} with ?{advice.option}={value}" for value, text in advice.readings.items()]
    sample = f" One cell reads {'; '.join(readings)}." if readings else ""
    return f"{advice.cause} {HOW_TO_GIVE[advice.option]}{sample}"


def advising(field: str, cause: str, option: str, readings: Mapping[str, str] | None = None) -> Invalid:
    advice = Advice(cause, option, readings or {})
    return Invalid({field: in_query_terms(advice)}, {field: advice})
