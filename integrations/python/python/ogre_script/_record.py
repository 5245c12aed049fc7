"""Read-only objects over the library's JSON. A part is converted when it is asked for."""

import copy
import reprlib
from types import MappingProxyType
from typing import Any

from ._schema import TYPES, Schema, attribute, choices, is_list, name_of

_MOST_SHOWN = 6


class Record:
    """An object whose attributes are the keys of its JSON."""

    __slots__ = ("_data",)

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        """A copy as plain data, just as `--format json` prints it."""
        return copy.deepcopy(self._data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._data == other._data

    def __hash__(self) -> int:
        return hash(tuple(it for it in self._data.values() if isinstance(it, str)))

    def __repr__(self) -> str:
        keys = [key for key, value in self._data.items() if value not in (None, [], {})]
        shown = [f"{attribute(key)}={self._glimpse(key)}" for key in keys[:_MOST_SHOWN]]
        more = ["..."] if len(keys) > _MOST_SHOWN else []
        return f"{type(self).__name__}({', '.join(shown + more)})"

    def _glimpse(self, key: str) -> str:
        value = getattr(self, attribute(key))
        if isinstance(value, Record):
            return f"{type(value).__name__}(...)"
        if isinstance(value, tuple) and isinstance(value[0], Record):
            return f"<{len(value)}>"
        return reprlib.repr(value) if isinstance(value, tuple) else repr(value)


def _fits(value: list[Any] | dict[str, Any], schema: Schema) -> bool:
    own = TYPES[name_of(schema)] if "$ref" in schema else schema
    if choices(own):
        return any(_fits(value, choice) for choice in choices(own))
    if isinstance(value, list):
        return "items" in own
    tags = schema.get("properties", {}).items()
    return "object" in own["type"] and all(value.get(key) == it["const"] for key, it in tags)


def _convert(value: Any, schema: Schema) -> Any:
    if not isinstance(value, list | dict):
        return value
    if "$ref" in schema:
        name = name_of(schema)
        if name in CLASSES and isinstance(value, dict):
            return CLASSES[name](value)
        return _convert(value, TYPES[name])
    if choices(schema):
        return _convert(value, next(it for it in choices(schema) if _fits(value, it)))
    if isinstance(value, dict):
        return MappingProxyType(value)
    return tuple(_convert(item, schema["items"]) for item in value)


def _property(key: str, schema: Schema) -> property:
    # The JSON leaves out the keys that do not apply to an object.
    absent: list[Any] | None = [] if is_list(schema) else None

    def get(record: Record) -> Any:
        return _convert(record._data.get(key, absent), schema)

    return property(get, doc=schema.get("description"))


def _class(name: str, schema: Schema) -> type[Record]:
    members = {attribute(key): _property(key, it) for key, it in schema["properties"].items()}
    about = {"__doc__": schema.get("description"), "__module__": "ogre_script.model"}
    return type(name, (Record,), {"__slots__": (), **about, **members})


CLASSES = {name: _class(name, it) for name, it in TYPES.items() if "properties" in it}
