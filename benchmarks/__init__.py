"""Eights and its peers, measured in turns within one run. See docs/performance.md."""
