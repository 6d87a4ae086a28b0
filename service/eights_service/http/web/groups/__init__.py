"""The pages of groups: their members, teams, class lists and assignments."""
