"""Validation against JSON Schemas.

jsonschema-rs gives the verdict. jsonschema, which is slower, is imported only to explain a failure.
"""

import json
import math
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import jsonschema_rs

from cortex_reports.files.resources import resource_folder
from cortex_reports.files.source import walk
from cortex_reports.model.errors import did_you_mean
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Pointer
from cortex_reports.results.building import Builder, NotFiniteError, builder_for
from cortex_reports.results.reading import InvalidError, broken

if TYPE_CHECKING:
    from jsonschema import ValidationError

_MOST_ERRORS = 20
_EXPECTATIONS = {
    "type": "type {}",
    "const": "{}",
    "enum": "one of {}",
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "minLength": "text of at least {} character",
    "minItems": "at least {} entries",
    "maxItems": "at most {} entries",
    "pattern": "text that matches {}",
}


def _refuse_to_fetch(uri: str) -> Any:
    raise ValueError(f"{uri} is not fetched: put what it defines under `$defs`")


class Schema:
    def __init__(self, schema: Any, name: str) -> None:
        """Raises ValueError if `schema` is no valid JSON Schema."""
        self._schema = schema
        self._hint = f"Make the file follow {name}."
        self._validator = jsonschema_rs.validator_for(schema, validate_formats=True, retriever=_refuse_to_fetch)

    def problems(self, data: Any, at: Pointer = ()) -> list[Problem]:
        try:
            if self._validator.is_valid(data):
                return []
        except ValueError as error:
            return [broken(at, f"cannot be validated: {error}", self._hint)]
        found = dict(islice(self._explain(data), _MOST_ERRORS)) or dict(self._quote_verdict(data))
        return [broken((*at, *pointer), message, self._hint) for pointer, message in found.items()]

    def _explain(self, data: Any) -> Iterator[tuple[Pointer, str]]:
        from jsonschema import Draft202012Validator
        from jsonschema.exceptions import best_match
        from jsonschema.validators import validator_for

        validator = validator_for(self._schema, Draft202012Validator)(self._schema)
        for error in validator.iter_errors(data):
            yield from _describe(best_match([error]) or error)

    def _quote_verdict(self, data: Any) -> Iterator[tuple[Pointer, str]]:
        """For what jsonschema lets through: NaN, and a bad `date-time`."""
        not_finite = dict(non_finite_numbers(data))
        for error in islice(self._validator.iter_errors(data), _MOST_ERRORS):
            pointer = tuple(error.instance_path)
            yield pointer, not_finite.get(pointer, f"is not valid: {error.message[:200]}")


def non_finite_numbers(data: Any) -> Iterator[tuple[Pointer, str]]:
    for pointer, value in walk(data):
        if isinstance(value, float) and not math.isfinite(value):
            yield pointer, f"is {json.dumps(value)}; expected a finite number"


def _describe(error: "ValidationError") -> Iterator[tuple[Pointer, str]]:
    pointer, keyword = tuple(error.absolute_path), str(error.validator)
    expected: Any = error.validator_value
    instance: Any = error.instance
    if keyword == "required":
        yield from (((*pointer, key), "is missing; it is required") for key in expected if key not in instance)
    elif keyword == "additionalProperties" and isinstance(error.schema, dict):
        allowed = error.schema.get("properties", {})
        for key in (key for key in instance if key not in allowed and repr(key) in error.message):
            yield (*pointer, key), f"is not a known key. {did_you_mean(key, allowed)}".rstrip()
    elif keyword in _EXPECTATIONS:
        yield pointer, f"is {_brief(instance)}; expected {_EXPECTATIONS[keyword].format(_brief(expected))}"
    else:
        yield pointer, f"is not valid: {error.message[:200]}"


def _brief(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= 120:
        return text
    return f"an array of {len(value)}" if isinstance(value, list) else text[:117] + "…"


@cache
def _native(name: str) -> tuple[Schema, Builder]:
    file_name = f"{name}.schema.json"
    schema = json.loads((resource_folder("schemas") / file_name).read_bytes())
    return Schema(schema, f"schemas/{file_name}"), builder_for(schema)


def validated(schema_name: str, data: Any, at: Pointer = ()) -> Any:
    """`data` with the fields of the schema's model. Raises InvalidError if it breaks the schema."""
    schema, build = _native(schema_name)
    if problems := schema.problems(data, at):
        raise InvalidError(*problems)
    try:
        return build(data)
    except NotFiniteError:
        raise InvalidError(*(broken((*at, *pointer), text) for pointer, text in non_finite_numbers(data))) from None
