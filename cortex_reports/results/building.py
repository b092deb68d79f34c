"""Turns data that has passed its schema into objects with its model's fields and defaults.

The models in `formats` define the schemas and type these objects. They are not loaded to read a file: importing
pydantic takes longer than the rest of a small check.
"""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

Builder = Callable[[Any], Any]

# A report holds ranked outputs by the hundred thousand, so they stay the dicts that they were parsed as.
_KEPT_AS_PARSED = ("Output",)


class NotFiniteError(ValueError):
    """To a schema, NaN in a field that may be null is null."""


def builder_for(schema: dict[str, Any]) -> Builder:
    return _builder(schema, schema.get("$defs", {})) or _same


def _same(value: Any) -> Any:
    return value


def _builder(schema: Any, definitions: dict[str, Any]) -> Builder | None:
    """None where the value can stay as it is."""
    if not isinstance(schema, dict):
        return None
    if reference := schema.get("$ref"):
        name = reference.rpartition("/")[2]
        return None if name in _KEPT_AS_PARSED else _builder(definitions[name], definitions)
    options = schema.get("anyOf") or [schema | {"type": kind} for kind in _types(schema)]
    if len(options) > 1:
        return _union(options, definitions)
    if "properties" in schema:
        return _object(schema["properties"], definitions)
    if item := _builder(schema.get("items"), definitions):
        return lambda values: [item(value) for value in values]
    if member := _builder(schema.get("additionalProperties"), definitions):
        return lambda values: {key: member(value) for key, value in values.items()}
    return {"integer": int, "number": float}.get(schema.get("type", ""))


def _types(schema: dict[str, Any]) -> list[str]:
    return schema["type"] if isinstance(schema.get("type"), list) else []


def _union(options: list[dict[str, Any]], definitions: dict[str, Any]) -> Builder:
    given = [option for option in options if option.get("type") != "null"]
    build = (_builder(given[0], definitions) if len(given) == 1 else None) or _same
    is_one_or_many = {option.get("type") for option in given} == {"string", "array"}

    def build_either(value: Any) -> Any:
        if isinstance(value, float) and not math.isfinite(value):
            raise NotFiniteError
        return None if value is None else [value] if is_one_or_many and isinstance(value, str) else build(value)

    return build_either


def _object(properties: dict[str, Any], definitions: dict[str, Any]) -> Builder:
    builders = {name: _builder(schema, definitions) for name, schema in properties.items()}
    converted = [(name, build) for name, build in builders.items() if build]
    defaults = {name: schema.get("default") for name, schema in properties.items()}
    names = defaults.keys()

    def build_object(data: dict[str, Any]) -> SimpleNamespace:
        values = defaults | (data if data.keys() <= names else {name: data[name] for name in names if name in data})
        for name, build in converted:
            if (value := values[name]) is not None:
                values[name] = build(value)
        return SimpleNamespace(**values)

    return build_object
