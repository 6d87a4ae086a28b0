"""Private: schedules, tallies, standings and their statistics, as pure functions."""
