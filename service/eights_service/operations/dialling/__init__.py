"""Bots that dial in: they poll the API for the requests that workers leave for them."""
