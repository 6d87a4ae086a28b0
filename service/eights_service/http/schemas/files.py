"""A file sent in a multipart form."""

from dataclasses import dataclass
from typing import Any, ClassVar

from marshmallow import ValidationError, fields


@dataclass(frozen=True, slots=True)
class Upload:
    content: bytes
    filename: str | None

    HOW_TO_SEND: ClassVar[str] = "Must be a file in a multipart form. With curl: -F file=@PATH (mind the @)."


class File(fields.Field[Upload]):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(
            metadata={"type": "string", "format": "binary", "description": description}, **options
        )

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> Upload:
        if not isinstance(value, Upload):
            raise ValidationError(Upload.HOW_TO_SEND)
        return value
