"""The pages of matches and games, and what a replay shows."""
