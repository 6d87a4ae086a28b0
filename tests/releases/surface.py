"""Prints, one to a line, all that a user's program may lean on in the Eights that this Python imports.

It runs under every release, so it uses nothing private.
"""

import inspect
from importlib import import_module
from importlib.metadata import distribution
from importlib.util import find_spec

import click

_PUBLIC = [
    "eights",
    *(f"eights.{name}" for name in ("client", "gymnasium", "learning", "local", "pettingzoo")),
]
_BY_POSITION = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def of_command(path, command):
    yield path
    context = click.Context(command)
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"{path} {flag}"
                yield from (f"{path} {flag} {choice}" for choice in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from of_command(f"{path} {name}", command.get_command(context, name))


def of_module(module):
    for name in module.__all__:
        path, value = f"{module.__name__}.{name}", getattr(module, name)
        yield from _of_value(path, value)
        if inspect.isclass(value):
            for member in {*dir(value), *inspect.get_annotations(value)}:
                if _is_public(member, found := getattr(value, member, None)):
                    yield from _of_value(f"{path}.{member}", found)


def _is_public(name, member):
    says_private = inspect.isroutine(member) and (member.__doc__ or "").startswith("Private")
    return not name.startswith("_") and not says_private


def _of_value(path, value):
    """A parameter that may be left out has a second line, and so has one that may be given by position."""
    yield path
    if inspect.isclass(value):
        value = value.__init__
    if inspect.isfunction(value) or inspect.ismethod(value):
        for place, parameter in enumerate(inspect.signature(value).parameters.values()):
            yield f"{path}({parameter.name})"
            if parameter.default is not parameter.empty:
                yield f"{path}({parameter.name}) is optional"
            if parameter.kind in _BY_POSITION:
                yield f"{path}({parameter.name}) is at place {place}"


if __name__ == "__main__":
    for program in distribution("eights-arena").entry_points:
        [group] = {
            each for each in vars(import_module(program.module)).values() if isinstance(each, click.Group)
        }
        print(*of_command(program.name, group), sep="\n")
    for public in filter(find_spec, _PUBLIC):
        print(*of_module(import_module(public)), sep="\n")
