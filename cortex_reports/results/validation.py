"""Reads a file's data into its model."""

from functools import cache
from typing import TypeVar

from pydantic import ValidationError

from cortex_reports.files.resources import resource_folder
from cortex_reports.files.source import read_source
from cortex_reports.formats.base import FileModel
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Pointer
from cortex_reports.results.json_schema import Schema, non_finite_numbers
from cortex_reports.results.reading import InvalidError, broken

ModelT = TypeVar("ModelT", bound=FileModel)


def validated(model: type[ModelT], data: object, at: Pointer = ()) -> ModelT:
    """`data`, which stands at `at` in its file, as a `model`. Raises InvalidError if it breaks the model's schema.

    The JSON Schema is the contract. It is consulted only for data that does not fit the model exactly:
    it says what is wrong, or allows what is written another way, such as 1.0 for an integer.
    """
    try:
        return model.model_validate(data, strict=True)
    except ValidationError:
        problems = _schema_named(model.schema_name).problems(data, at)
    if problems:
        raise InvalidError(*problems)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InvalidError(*_beyond_the_schema(error, data, at)) from None


@cache
def _schema_named(name: str) -> Schema:
    file_name = f"{name}.schema.json"
    source = read_source(resource_folder("schemas") / file_name)
    return Schema(source.data, f"schemas/{file_name}")


def _beyond_the_schema(error: ValidationError, data: object, at: Pointer) -> list[Problem]:
    """To a schema, NaN in a field that may be null is null."""
    faults = non_finite_numbers(data)
    if not faults:
        faults = {fault["loc"]: f"is not valid: {fault['msg']}" for fault in error.errors()}
    return [broken((*at, *pointer), message) for pointer, message in faults.items()]
