"""Strategies in JavaScript, run by QuickJS. Each game has an engine of its own."""
