"""A tournament's pages for those who mark it and rule on it, and a student's page of their own entry."""
