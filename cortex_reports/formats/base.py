"""Field types and objects that several formats share.

Each type refuses whatever its JSON Schema refuses, so a file that fits a model needs no other validation.
"""

from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from cortex_reports.formats.date_time import is_date_time

# A float can hold every integer up to here, so no later arithmetic overflows.
_LARGEST = 2**53


def _not_empty(text: str) -> str:
    """pydantic's `min_length` would also refuse text that was cut in the middle of an emoji."""
    if not text:
        raise ValueError("the text is empty")
    return text


def _encodable(key: str) -> str:
    key.encode()
    return key


def _date_time(text: str) -> str:
    if not is_date_time(text):
        raise ValueError("this is no RFC 3339 time")
    return text


def _boolean(value: object) -> bool:
    """To Python, and so to `Literal[True]`, 1 is true. To JSON it is not."""
    if not isinstance(value, bool):
        raise ValueError("this is neither true nor false")
    return value


Text = Annotated[str, AfterValidator(_not_empty), WithJsonSchema({"type": "string", "minLength": 1})]
Key = Annotated[str, AfterValidator(_encodable)]
Number = Annotated[float, Field(ge=-1e100, le=1e100)]
Amount = Annotated[float, Field(ge=0, le=1e100)]
Proportion = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, le=_LARGEST)]
Positive = Annotated[int, Field(gt=0, le=_LARGEST)]
Timestamp = Annotated[str, AfterValidator(_date_time), WithJsonSchema({"type": "string", "format": "date-time"})]
AlwaysTrue = Annotated[Literal[True], BeforeValidator(_boolean)]
AlwaysFalse = Annotated[Literal[False], BeforeValidator(_boolean)]
Sha256 = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")]
Direction = Literal["higher_is_better", "lower_is_better"]


class Model(BaseModel):
    """Unknown keys are allowed: writers add their own."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class ClosedModel(Model):
    """Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid")


class FileModel(Model):
    """The model of a whole file."""

    schema_name: ClassVar[str]
    """Its JSON Schema is `schemas/NAME.schema.json`."""


class Build(Model):
    commit: Text
    dirty: bool


class Hardware(Model):
    profile_id: Text
    os: Text
    arch: Text
    cpu: Text
    memory_mb: Positive


class MetricDefinition(Model):
    name: Text
    unit: Text
    direction: Direction
    description: Text
