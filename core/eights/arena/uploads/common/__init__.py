"""What the host and a sandboxed process both need to know, whatever the language."""
