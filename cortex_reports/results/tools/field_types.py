"""Typed access to files that this project does not define."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from cortex_reports.results.reading import InvalidError, broken, finite

ModelT = TypeVar("ModelT", bound=BaseModel)


def score_in(value: object) -> float | None:
    """A number, even if it was saved as text."""
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,30}(\.\d{1,30})?([eE][-+]?\d{1,2})?", value, re.ASCII):
        value = float(value)
    return finite(value)


Score = Annotated[float | None, BeforeValidator(score_in)]
Size = Annotated[int, Field(ge=0, le=2**53)]


class Loose(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True, protected_namespaces=())


def typed(model: type[ModelT], data: Any, tool: str) -> ModelT:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        message = f"is not what {tool} writes: {first['msg'].lower()}"
        raise InvalidError(broken(first["loc"], message, f"Write the file again with {tool}.")) from None
