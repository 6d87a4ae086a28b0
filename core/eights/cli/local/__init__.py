"""Runs bots on this machine, for the commands that play them here."""
