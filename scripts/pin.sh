#!/bin/sh
# Writes requirements.txt and requirements-test.txt from pyproject.toml. Needs uv; --upgrade moves the pins on.
set -eu
cd "$(dirname "$0")/.."
pin() {
    uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --fork-strategy fewest \
        --no-annotate --custom-compile-command scripts/pin.sh "$@"
}
pin --output-file requirements.txt "$@"
pin --output-file requirements-test.txt --extra test --constraints requirements.txt "$@"
