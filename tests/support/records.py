"""Checks on the client's records."""

import dataclasses

from eights.client._decoding import Record


def attributes_not_sent(record):
    """The typed fields, of a record and of those within it, that the server's answer lacks."""
    missing = set()
    for field in dataclasses.fields(record)[1:]:
        if field.name not in record.json:
            missing.add(field.name)
        value = getattr(record, field.name)
        for inner in value if isinstance(value, tuple) else [value]:
            if isinstance(inner, Record):
                missing |= attributes_not_sent(inner)
    return missing
