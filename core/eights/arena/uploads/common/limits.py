"""What one sandboxed process is allowed."""

MEGABYTE = 1024 * 1024

MEMORY_LIMIT_MB = 512
INSTANCE_MB = 384
"""A WebAssembly instance's part of that. The rest is for its compiled code, which is held twice."""
COMPILED_MB = 48
COMPILE_SECONDS = 60.0
SETUP_SECONDS = 10.0
LATE_SETUPS = 8
"""In how many moves set-up may go on after the strategy's files have first run."""
LOG_BYTES = 64 * 1024
"""Unless a bot is given another size."""
