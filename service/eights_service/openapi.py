"""Prints the OpenAPI document: `python -m eights_service.openapi > openapi/openapi.json`."""

import sys

from eights_service.app import create_app
from eights_service.settings import Settings

if __name__ == "__main__":
    sys.stdout.buffer.write(create_app(Settings()).test_client().get("/openapi.json").data)
