"""The Flask application: the API, the pages, and what they share."""
