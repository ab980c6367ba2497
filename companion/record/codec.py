"""Dataclasses to plain JSON values and back, checked against their annotations."""

import math
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from companion.errors import BadInput

T = TypeVar("T")

_WORDS = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}


def to_json(value: Any) -> Any:
    """A dataclass becomes an object, with its class's `type` if it has one, and a tuple becomes a list."""
    if is_dataclass(value):
        tag = {"type": value.type} if hasattr(value, "type") else {}
        return tag | {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def from_json(cls: type[T], data: object, name: str = "") -> T:
    """The reverse of `to_json`. A `cls` whose `type` is empty stands for the subclass that `data` names."""
    return cast(T, _read(cls, data, name or cls.__name__.lower()))


def _read(hint: Any, data: object, name: str) -> Any:
    origin, args = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return None if data is None else _read(next(arg for arg in args if arg is not NoneType), data, name)
    if origin is Literal:
        if data not in args:
            raise BadInput(f"{name} must be one of {', '.join(args)}")
        return data
    if origin is tuple:
        return _read_items(args, data, name)
    if is_dataclass(hint):
        return _read_fields(hint, data, name)
    if issubclass(hint, tuple):
        return hint(*_read_items(tuple(_hints(hint).values()), data, name))
    if hint is float and type(data) is int and abs(data) < 2**53:
        return float(data)
    if type(data) is not hint or (isinstance(data, float) and not math.isfinite(data)):
        raise BadInput(f"{name} must be {_WORDS[hint]}")
    return data


def _read_items(hints: tuple[Any, ...], data: object, name: str) -> tuple[Any, ...]:
    if not isinstance(data, list | tuple):
        raise BadInput(f"{name} must be a list")
    if hints[-1] is ...:
        hints = hints[:1] * len(data)
    if len(data) != len(hints):
        raise BadInput(f"{name} must be a list of {len(hints)}")
    return tuple(_read(hint, item, f"an item of {name}") for hint, item in zip(hints, data, strict=True))


def _read_fields(cls: Any, data: object, name: str) -> Any:
    if not isinstance(data, dict):
        raise BadInput(f"{name} must be an object")
    given = dict(data)
    if hasattr(cls, "type"):
        tag = given.pop("type", cls.type)
        cls = next((kind for kind in _kinds(cls) if kind.type == tag), None)
        if cls is None:
            raise BadInput(f"{str(tag)[:40]!r} is not a known type of {name}")
    known = {field.name: field for field in fields(cls)}
    for key in given.keys() - known.keys():
        raise BadInput(f"{name} has no key {str(key)[:40]!r}")
    for key, field in known.items():
        if key not in given and field.default is MISSING:
            raise BadInput(f"{name} needs the key {key!r}")
    return cls(**{key: _read(_hints(cls)[key], value, key) for key, value in given.items()})


def _kinds(cls: Any) -> list[Any]:
    return [cls] * bool(cls.type) + [kind for child in cls.__subclasses__() for kind in _kinds(child)]


@cache
def _hints(cls: Any) -> dict[str, Any]:
    return get_type_hints(cls)
