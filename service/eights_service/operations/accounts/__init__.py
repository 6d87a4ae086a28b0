"""Users, and the ways in: tokens, invites, rosters and sessions."""
