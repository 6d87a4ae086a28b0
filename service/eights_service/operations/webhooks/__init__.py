"""Telling other programs of what happens in a tournament."""
