"""Comparing what today's API answers with what an earlier one did."""


def cut_to(new, old, ignoring=frozenset()):
    """`new` without the fields that `old` lacks, since a release may add some."""
    if isinstance(new, dict) and isinstance(old, dict):
        kept = old.keys() - ignoring
        return {field: cut_to(value, old[field], ignoring) for field, value in new.items() if field in kept}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [cut_to(each, then, ignoring) for each, then in zip(new, old, strict=True)]
    return new
