"""An upload, unpacked."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from eights.arena.uploads.common.languages import PYTHON, Language


@dataclass(frozen=True, slots=True)
class Bundle:
    """A strategy's files by relative path. Its language's main file is among them, and source is UTF-8."""

    files: Mapping[str, bytes] = field(repr=False)
    main_name: str = PYTHON.main_file
    """What its author calls the main file, for messages."""
    language: Language = PYTHON
