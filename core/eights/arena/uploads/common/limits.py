"""What one sandboxed process is allowed."""

MEGABYTE = 1024 * 1024

MEMORY_LIMIT_MB = 512
SETUP_SECONDS = 10.0
LOG_BYTES = 64 * 1024
"""Unless a bot is given another size."""
