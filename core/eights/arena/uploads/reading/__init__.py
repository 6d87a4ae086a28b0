"""Turns an upload into a bundle of files in memory. Nothing here runs or compiles a bot's code."""
