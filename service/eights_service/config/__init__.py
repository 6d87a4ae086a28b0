"""The server's settings and limits, and its logging."""
