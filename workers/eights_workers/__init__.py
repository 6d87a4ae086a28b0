"""Private: the Celery app, its tasks and the sweeper."""
