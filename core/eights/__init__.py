"""Crazy Eights for bot authors."""
