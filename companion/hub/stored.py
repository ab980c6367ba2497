"""Small JSON files that carry a format number."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from calibration.files import replacing
from companion.errors import BadInput


class Stored(BaseModel):
    format: int = 1

    def save(self, path: Path) -> None:
        try:
            with replacing(path, 0o600) as file:  # it holds secrets
                file.write(self.model_dump_json(indent=1).encode())
        except OSError as error:
            raise BadInput(f"cannot write {path}: {error.strerror}") from None


T = TypeVar("T", bound=Stored)


def load(kind: type[T], path: Path) -> T | None:
    """None if there is no such file."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        if Stored.model_validate_json(text).format > kind.model_fields["format"].default:
            raise BadInput(f"{path} is from a later version: upgrade the program")
        return kind.model_validate_json(text)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except (ValidationError, UnicodeError):
        raise BadInput(f"{path} is damaged, and was left as it is: move it away to begin afresh") from None
