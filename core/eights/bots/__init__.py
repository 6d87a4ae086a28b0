"""Private: the house bots."""
