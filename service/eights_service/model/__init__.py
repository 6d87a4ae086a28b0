"""The words that every layer shares: names, refusals, pages of lists. No I/O."""
