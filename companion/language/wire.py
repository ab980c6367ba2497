"""Messages as JSON, so that another machine can put them into its own readers' words.

JSON holds a message as its English. `pack` lists what that leaves out, to be sent beside it, and `unpack` puts it back.
"""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from companion.language.messages import Message, Value

LONGEST = 10_000  # characters of one message, whose values could otherwise multiply each other without end
_MAY_HAVE_MESSAGES = (Message, dict, list, tuple)  # most of a state is numbers, which are not worth a call each


def pack(data: object) -> list[dict[str, Any]]:
    """Every message in nested lists and dicts, each with the `path` of keys that leads to it."""
    return [{"path": path, **_to_json(message)} for path, message in _messages(data, [])]


def unpack(data: Any, packed: object) -> None:
    """Puts the messages back into `data`. Where one is malformed or says something else, the English stays."""
    for entry in packed if isinstance(packed, list) else ():
        with suppress(ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            *keys, last = entry["path"]
            holder = data
            for key in keys:
                holder = holder[key]
            if (message := _from_json(entry)) == holder[last]:
                holder[last] = message


def _messages(data: object, path: list[str | int]) -> Iterator[tuple[list[str | int], Message]]:
    if isinstance(data, Message):
        yield path, data
    elif isinstance(data, dict):
        for key, value in data.items():
            if isinstance(value, _MAY_HAVE_MESSAGES):
                yield from _messages(value, [*path, str(key)])
    elif isinstance(data, (list, tuple)):
        for index, item in enumerate(data):
            if isinstance(item, _MAY_HAVE_MESSAGES):
                yield from _messages(item, [*path, index])


def _to_json(value: Value) -> Any:
    if isinstance(value, Message):
        values = {name: _to_json(inner) for name, inner in value.values.items()}
        fields = {"id": value.id, "context": value.context, "plural": value.plural, "values": values}
        return {name: field for name, field in fields.items() if field}
    if isinstance(value, Decimal):
        return {"number": f"{value:f}"}
    return [_to_json(item) for item in value] if isinstance(value, tuple) else value


def _from_json(data: Any) -> Value:
    if isinstance(data, list):
        return tuple(map(_from_json, data))
    if not isinstance(data, dict):
        return data if isinstance(data, int) else str(data)
    if "number" in data:
        if not data["number"].lstrip("-").replace(".", "", 1).isdigit():
            raise ValueError("not a plain decimal")
        return Decimal(data["number"])
    id, plural = data["id"], data.get("plural")
    values = {name: _from_json(value) for name, value in data.get("values", {}).items()}
    if plural and not isinstance(values["count"], int):
        raise TypeError("a count is a whole number")
    if (id + (plural or "")).count("{") * max((len(str(value)) for value in values.values()), default=0) > LONGEST:
        raise ValueError("too long for a sentence")
    return Message(id, values, data.get("context"), plural)
