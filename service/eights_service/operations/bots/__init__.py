"""Submitting bots, reading them and changing them."""
