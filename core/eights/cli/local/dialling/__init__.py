"""Plays a bot on this machine for a server, which it dials in to."""
