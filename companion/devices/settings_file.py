"""Reading a TOML file as editors really save it, with errors that name the key."""

import codecs
import difflib
import json
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from companion.errors import BadInput

Model = TypeVar("Model", bound=BaseModel)

LARGEST = 1 << 20
TYPOGRAPHY = str.maketrans("“”„‘’\u00a0\u3000", '"""\'\'  ', "\ufeff\u200b\x1a")
LOUD_SWITCH = re.compile(r"(=[ \t]*)(true|false|yes|no|on|off)([ \t]*(?:#.*)?)$", re.IGNORECASE | re.MULTILINE)


def read_settings(path: Path, model: type[Model]) -> Model:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
    except OSError as error:
        raise BadInput(f"cannot read the settings in {path}: {error.strerror}") from None
    try:
        return model.model_validate(_tidy_keys(_parse(_decode(data))))
    except ValidationError as error:
        raise BadInput(f"{path}: {_explain(error.errors()[0], model)}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except RecursionError:
        raise BadInput(f"{path}: too deeply nested to be a settings file") from None


def _decode(data: bytes) -> str:
    if len(data) > LARGEST:
        raise BadInput("too large to be a settings file")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif 0 in data[:2]:
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    if text.startswith("{\\rtf"):
        raise BadInput("saved as rich text: save it as plain text")
    return re.sub(r"\r+\n?", "\n", text)


def _parse(text: str) -> dict[str, Any]:
    """Valid TOML is taken as it stands. Else the marks of a word processor, and `True` or `yes`, are put right."""
    try:
        return tomllib.loads(text)
    except ValueError:
        text = LOUD_SWITCH.sub(_plain_switch, text.translate(TYPOGRAPHY))
    try:
        return tomllib.loads(text)
    except ValueError as error:
        found = re.fullmatch(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", str(error))
        if not found:
            raise BadInput(f"not TOML: {error}") from None
        lines = text.rstrip("\n").split("\n")
        number = min(int(found[2] or len(lines)), len(lines))
        raise BadInput(f"line {number}: {_explain_line(lines[number - 1].strip(), found[1])}") from None


def _plain_switch(found: re.Match[str]) -> str:
    return found[1] + ("true" if found[2].lower() in ("true", "yes", "on") else "false") + found[3]


def _explain_line(line: str, complaint: str) -> str:
    key, equals, _ = line.partition("=")
    key = "".join(letter for letter in key.strip()[:40] if letter.isprintable())
    if "overwrite" in complaint or "twice" in complaint:
        return f"{key} is given twice"
    if not equals:
        return f"expected `key = value` or `[section]`, not `{key}`"
    if "\\" in line:
        return f"{key} has a backslash in it: put the value in 'single quotes'"
    return f'cannot read the value of {key}: write words in "quotes" and numbers as 12 or 1.5'


def _tidy_keys(table: dict[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for written, value in table.items():
        key = written.strip().lower().replace("-", "_")
        if key in tidy:
            raise BadInput(f"{key!r} is given twice")
        tidy[key] = _tidy_keys(value) if isinstance(value, dict) else value
    return tidy


def _keys(model: type[BaseModel], prefix: str = "") -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        keys.append(prefix + name)
        if isinstance(field.default, BaseModel):
            keys += _keys(type(field.default), f"{name}.")
    return keys


def _explain(error: ErrorDetails, model: type[BaseModel]) -> str:
    key = json.dumps(".".join(map(str, error["loc"])), ensure_ascii=False)[1:-1]
    if error["type"] == "extra_forbidden":
        return f"there is no setting {key}{_hint(key, _keys(model))}"
    if error["type"] == "model_type":
        return f"{key} is a section: write [{key}] and put its keys below that"
    message = error["msg"].removeprefix("Value error, ")
    if isinstance(error["input"], dict) and error["type"] == "value_error":
        return message
    if error["type"] == "string_pattern_mismatch":
        message = "is not a plain name"
    message = re.sub(r"^(Input|String) should", "should", message.split(", unable")[0])
    return f"{key} = {json.dumps(error['input'], default=str)[:60]} {message}"


def _hint(key: str, known: list[str]) -> str:
    name = key.rpartition(".")[2]
    if name in known:
        return f"; {name} belongs at the top of the file, above every [section]"
    meant = [other for other in known if other.endswith(f".{name}")] or difflib.get_close_matches(key, known, 1, 0.75)
    return f"; did you mean {' or '.join(meant)}?" if meant else ""
