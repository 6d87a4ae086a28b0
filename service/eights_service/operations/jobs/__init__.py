"""The workers' side: claiming work, committing it, and keeping it moving."""
