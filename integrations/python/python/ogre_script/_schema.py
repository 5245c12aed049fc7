"""The schema of the library's JSON, from which the classes and their stubs are both made."""

import json
import keyword
from collections.abc import Iterator
from typing import Any

from . import _native

Schema = dict[str, Any]

DEFINITIONS: dict[str, Schema] = json.loads(_native.schema())["$defs"]

# The documents whose parts the package returns.
_DOCUMENTS = ("CompileOutput", "DepsOutput")


def name_of(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def choices(schema: Schema) -> list[Schema]:
    return list(schema.get("anyOf") or schema.get("oneOf") or [])


def is_list(schema: Schema) -> bool:
    """A list can be empty, unlike an array of a fixed length, such as a colour."""
    return schema.get("type") == "array" and "minItems" not in schema


def attribute(key: str) -> str:
    """Returns the attribute for a key. A Python keyword, such as `in`, gets a final `_`."""
    return f"{key}_" if keyword.iskeyword(key) else key


def _references(schema: Schema) -> Iterator[Schema]:
    if "$ref" in schema:
        yield schema
    inner = [*choices(schema), *schema.get("properties", {}).values()]
    for part in inner + ([schema["items"]] if "items" in schema else []):
        yield from _references(part)


def _types_in_documents() -> dict[str, Schema]:
    found: dict[str, Schema] = {}
    waiting = [it for name in _DOCUMENTS for it in _references(DEFINITIONS[name])]
    while waiting:
        reference = waiting.pop()
        name = name_of(reference)
        if name not in found:
            # A choice adds the key that tells it from the others, such as an affector's `type`.
            own = DEFINITIONS[name]
            tag = reference.get("properties")
            found[name] = own | {"properties": tag | own["properties"]} if tag else own
            waiting.extend(_references(own))
    return dict(sorted(found.items()))


TYPES = _types_in_documents()

# The key of each kind of definition, such as `materials`, and the name of its class.
KINDS = {
    key: name_of(schema["items"])
    for key, schema in DEFINITIONS["CompileOutput"]["properties"].items()
    if is_list(schema) and key not in ("untyped", "diagnostics")
}
