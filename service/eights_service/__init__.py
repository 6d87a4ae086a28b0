"""Private: the HTTP service. Its routes, settings and the `eights-server` command are public."""
