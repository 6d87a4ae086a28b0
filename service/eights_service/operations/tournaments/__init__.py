"""A tournament from its scheduling to its end."""
