"""The HTTP API by subject. Each module has a subject's records, and the methods that `Client` inherits."""
