"""The pages of tournaments: scheduling one, following it, and its downloads."""
