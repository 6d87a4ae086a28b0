"""Private: schedules, standings and statistics, as pure functions."""
