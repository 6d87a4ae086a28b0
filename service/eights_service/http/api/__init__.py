"""The JSON routes. Each parses, calls one operation and returns."""
