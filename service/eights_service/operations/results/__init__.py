"""Standings, games, exports and marks."""
