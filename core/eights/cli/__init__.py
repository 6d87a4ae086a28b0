"""Private: the `eights` command. Its commands and flags are public; these modules are not.

`authoring`, `competing` and `organising` are the sections of `eights --help`. A command is a click function
in a module of its section, and a line in that section's `COMMANDS`, which maps its name to the module's.
"""
