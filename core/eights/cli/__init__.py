"""Private: the `eights` command. Its commands and flags are public; these modules are not."""
