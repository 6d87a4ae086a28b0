"""Groups: their members, teams and rosters."""
