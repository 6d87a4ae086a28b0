"""Private: the rules of the game, with no I/O and no clock. `eights` exports what is public."""
