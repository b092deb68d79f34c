"""The expressions in markers. They are parsed against an allow-list, and never evaluated as code."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from cortex_reports.model import limits
from cortex_reports.model.errors import FindingError, did_you_mean

AGGREGATES = ("mean", "median", "sum", "min", "max", "count")
_ARITY = {
    **dict.fromkeys(("delta", "rel", "drop", "ratio", "share", "unit"), 2),
    **dict.fromkeys(("n", "correct", "low", "high"), 1),
    **dict.fromkeys(AGGREGATES, 0),
}
_CALL = re.compile(r"([A-Za-z_]\w*)\s*\((.*)\)", re.DOTALL)
_REFERENCE = re.compile(r"""(?:"([^"]+)"|([^:#"]+?))\s*(?::(.*)|#(.*))?""", re.DOTALL)
_SYMBOL = re.compile(r""""(?:[^"\\]|\\.)*"|(?<![\w])'(?:[^'\\]|\\.)*'|[(\[\]),"]""")


class Reference(NamedTuple):
    artifact: str
    selector: str | None = None
    jsonpath: str | None = None

    def __str__(self) -> str:
        if self.jsonpath is not None:
            return f"{self.artifact}#{self.jsonpath}"
        return f"{self.artifact}:{self.selector}" if self.selector else self.artifact


class Call(NamedTuple):
    function: str
    arguments: tuple["Expression", ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(str, self.arguments))})"


Expression: TypeAlias = Reference | Call | Fraction


def malformed(message: str, hint: str = "") -> FindingError:
    return FindingError("bad-marker", message, hint or "Write, for example, `run:recall@10` or `delta(before, after)`.")


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Expression:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise malformed(f"the expression is over {limits.EXPRESSION_LENGTH:,} characters long")
    if len(split_arguments(text)) > 1:
        raise malformed(f"`{text}` holds a comma", 'Cite one thing, and quote a name with a comma: `run:"a,b"`.')
    return _parse(text.strip(), 0)


def _parse(text: str, depth: int) -> Expression:
    if depth > limits.EXPRESSION_DEPTH:
        raise malformed(f"calls are nested more than {limits.EXPRESSION_DEPTH} deep")
    if depth and re.fullmatch(r"\d{1,15}(\.\d{1,15})?", text, re.ASCII):
        return Fraction(text)
    if call := _CALL.fullmatch(text):
        name = call[1]
        if name not in _ARITY:
            raise malformed(f"`{name}` is not a function", did_you_mean(name, _ARITY) or f"Use {', '.join(_ARITY)}.")
        arguments = split_arguments(call[2])
        if len(arguments) != (_ARITY[name] or len(arguments)):
            raise malformed(f"`{name}` takes {_ARITY[name]} argument(s), not {len(arguments)}")
        return Call(name, tuple(_parse(argument, depth + 1) for argument in arguments))
    reference = _REFERENCE.fullmatch(text)
    if reference is None or "" in (reference[3], reference[4]) or not (reference[1] or reference[2]).strip():
        raise malformed(f"`{text}` is not a reference" if text else "an argument is empty")
    return Reference(reference[1] or reference[2], reference[3] and reference[3].strip(), reference[4])


def split_arguments(text: str) -> list[str]:
    """Splits at the commas that are outside brackets and quotes."""
    parts, start, depth = [], 0, 0
    for symbol in _SYMBOL.finditer(text):
        if symbol[0] == '"':
            raise malformed(f"a quote is not closed in `{text}`")
        depth += (symbol[0] in "([") - (symbol[0] in ")]")
        if depth < 0:
            break
        if symbol[0] == "," and not depth:
            parts.append(text[start : symbol.start()].strip())
            start = symbol.end()
    if depth:
        raise malformed(f"the brackets in `{text}` do not match")
    return [*parts, text[start:].strip()]
