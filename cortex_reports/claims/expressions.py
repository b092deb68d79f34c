"""The expressions in markers. They are parsed against an allow-list, and never evaluated as code."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from cortex_reports.model import limits
from cortex_reports.model.errors import FindingError, did_you_mean

AGGREGATES = ("mean", "median", "sum", "min", "max", "count")
_ARITY: dict[str, int | None] = {
    **dict.fromkeys(("delta", "rel", "drop", "ratio", "share", "unit"), 2),
    **dict.fromkeys(("n", "correct", "low", "high"), 1),
    **dict.fromkeys(AGGREGATES, None),
}
"""How many arguments each function takes; None for any number."""

_NUMBER = re.compile(r"\d{1,15}(\.\d{1,15})?", re.ASCII)
_CALL = re.compile(r"(?P<function>[A-Za-z_]\w*)\s*\((?P<arguments>.*)\)", re.DOTALL)
_REFERENCE = re.compile(
    r"""
    (?: "(?P<quoted>[^"]+)" | (?P<bare>[^:\#"]+?) ) \s*   # after, or "my run.json"
    (?: : (?P<selector>.*)                                # :recall@10/temporal
      | \# (?P<jsonpath>.*)                               # #scores.mean
    )?
    """,
    re.DOTALL | re.VERBOSE,
)
_SYMBOL = re.compile(
    r"""
    " (?: [^"\\] | \\. )* "               # "a,b"
    | (?<!\w) ' (?: [^'\\] | \\. )* '     # 'a,b', but not the apostrophe in Mem0's
    | [(\[\]),"]                          # a bracket, a comma, or a quote that is not closed
    """,
    re.VERBOSE,
)


class Reference(NamedTuple):
    artifact: str
    selector: str | None = None
    jsonpath: str | None = None

    def __str__(self) -> str:
        if self.jsonpath is not None:
            return f"{self.artifact}#{self.jsonpath}"
        if self.selector:
            return f"{self.artifact}:{self.selector}"
        return self.artifact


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
    is_an_argument = depth > 0
    if is_an_argument and _NUMBER.fullmatch(text):
        return Fraction(text)
    if call := _CALL.fullmatch(text):
        return _parse_call(call["function"], call["arguments"], depth)
    return _parse_reference(text)


def _parse_call(function: str, argument_text: str, depth: int) -> Call:
    if function not in _ARITY:
        hint = did_you_mean(function, _ARITY) or f"Use {', '.join(_ARITY)}."
        raise malformed(f"`{function}` is not a function", hint)
    arguments = split_arguments(argument_text)
    arity = _ARITY[function]
    if arity is not None and len(arguments) != arity:
        raise malformed(f"`{function}` takes {arity} argument(s), not {len(arguments)}")
    return Call(function, tuple(_parse(argument, depth + 1) for argument in arguments))


def _parse_reference(text: str) -> Reference:
    if not text:
        raise malformed("an argument is empty")
    parts = _REFERENCE.fullmatch(text)
    if parts is None:
        raise malformed(f"`{text}` is not a reference")
    artifact = parts["quoted"] or parts["bare"]
    selector, jsonpath = parts["selector"], parts["jsonpath"]
    if not artifact.strip() or selector == "" or jsonpath == "":
        raise malformed(f"`{text}` is not a reference")
    return Reference(artifact, selector and selector.strip(), jsonpath)


def split_arguments(text: str) -> list[str]:
    """Splits at the commas that are outside brackets and quotes."""
    arguments = []
    start = depth = 0
    for found in _SYMBOL.finditer(text):
        symbol = found[0]
        if symbol == '"':
            raise malformed(f"a quote is not closed in `{text}`")
        if symbol in ("(", "["):
            depth += 1
        elif symbol in (")", "]"):
            depth -= 1
        elif symbol == "," and depth == 0:
            arguments.append(text[start : found.start()].strip())
            start = found.end()
        if depth < 0:
            break
    if depth:
        raise malformed(f"the brackets in `{text}` do not match")
    arguments.append(text[start:].strip())
    return arguments
