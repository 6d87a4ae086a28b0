"""Prints the OpenAPI document: `python -m eights_service.http.openapi > openapi/openapi.json`."""

import sys

from eights_service.config.settings import Settings
from eights_service.http.app import create_app

if __name__ == "__main__":
    sys.stdout.buffer.write(create_app(Settings()).test_client().get("/openapi.json").data)
