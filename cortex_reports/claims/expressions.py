"""The expressions in markers. They are parsed against an allow-list, and never evaluated as code."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from cortex_reports.model import limits
from cortex_reports.model.errors import FindingError, did_you_mean

AGGREGATES = ("mean", "median", "sum", "min", "max", "count", "geomean", "harmean", "stdev", "pstdev")
_ARITY: dict[str, int | None] = {
    **dict.fromkeys(("delta", "rel", "drop", "ratio", "share", "unit", "f1", "percentile", "each"), 2),
    **dict.fromkeys(("n", "correct", "low", "high", "newest"), 1),
    **dict.fromkeys(AGGREGATES, None),
}
"""How many arguments each function takes; None for any number."""
_OPERATORS_BY_PRECEDENCE = (("+", "-"), ("*", "/"))

_NUMBER = re.compile(r"\d{1,15}(\.\d{1,15})?", re.ASCII)
_CONSTANT = re.compile(rf"-?{_NUMBER.pattern}(e-?\d{{1,2}})?", re.ASCII)
_LOOSE_OPERATOR = re.compile(r"^[-+*/](\s|$)|\s[-+*/]$")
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
_RELATIVE = re.compile(
    r"""
    : (?P<selector> .+ )                             # :recall@10
    | \.? (?P<bracketed> \[ .* )                     # ['p95 ms']
    | (?P<dotted> \. [^/\#\[]* (?: \[ .* )? )        # .scores.mean, but not ./run.json#mean
    """,
    re.DOTALL | re.VERBOSE,
)
_SYMBOL = re.compile(
    r"""
    " (?: [^"\\] | \\. )* "               # "a,b"
    | (?<!\w) ' (?: [^'\\] | \\. )* '     # 'a,b', but not the apostrophe in Mem0's
    | [(\[\]),;&"]                        # a bracket, a separator, or a quote that is not closed
    | (?<=\s) [-+*/] (?=\s)               # an operator. Without spaces it is part of a name
    """,
    re.VERBOSE,
)


class Reference(NamedTuple):
    artifact: str
    """Empty for what is relative to the item of an `each`."""
    selector: str | None = None
    jsonpath: str | None = None

    def __str__(self) -> str:
        if self.jsonpath is not None:
            return f"{self.artifact}#{self.jsonpath}" if self.artifact else self.jsonpath
        if self.selector:
            return f"{self.artifact}:{self.selector}"
        return self.artifact


class Call(NamedTuple):
    function: str
    arguments: tuple["Expression", ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(str, self.arguments))})"


class Arithmetic(NamedTuple):
    """Terms that are added and subtracted, or factors that are multiplied and divided."""

    operators: tuple[str, ...]
    operands: tuple["Expression", ...]
    """One more than the operators."""

    def __str__(self) -> str:
        text = str(self.operands[0])
        for operator, operand in zip(self.operators, self.operands[1:], strict=True):
            text += f" {operator} {operand}"
        return f"({text})"


Expression: TypeAlias = Reference | Call | Arithmetic | Fraction
NameTest: TypeAlias = Callable[[Reference], bool]


def malformed(message: str, hint: str = "") -> FindingError:
    return FindingError("bad-marker", message, hint or "Write, for example, `run:recall@10` or `delta(before, after)`.")


def parse_expression(text: str, is_a_name: NameTest | None = None, has_item: bool = False) -> Expression:
    """`is_a_name` says whether what looks like arithmetic names something, as `run - Copy` may name a file.

    With `has_item`, a reference may be relative, as it may inside `each`.
    """
    if len(text) > limits.EXPRESSION_LENGTH:
        raise malformed(f"the expression is over {limits.EXPRESSION_LENGTH:,} characters long")
    if len(split_arguments(text)) > 1:
        raise malformed(f"`{text}` holds a comma", 'Cite one thing, and quote a name with a comma: `run:"a,b"`.')
    return _Parser(is_a_name, has_item).parse(text.strip(), 0)


class _Parser(NamedTuple):
    is_a_name: NameTest | None
    has_item: bool

    def parse(self, text: str, depth: int) -> Expression:
        if depth > limits.EXPRESSION_DEPTH:
            raise malformed(f"calls are nested more than {limits.EXPRESSION_DEPTH} deep")
        is_an_argument = depth > 0
        if is_an_argument and _NUMBER.fullmatch(text):
            return Fraction(text)
        symbols = list(_outer_symbols(text))
        for operators in _OPERATORS_BY_PRECEDENCE:
            if found := [symbol for symbol in symbols if symbol[0] in operators]:
                return self._as_name(text) or self._arithmetic(text, found, depth)
        is_bracketed = text.startswith("(") and symbols[0].end() == len(text)
        if is_bracketed:
            return self._as_name(text) or self._operand(text[1:-1].strip(), depth)
        if call := _CALL.fullmatch(text):
            return self._call(call["function"], call["arguments"], depth)
        return self._reference(text)

    def _as_name(self, text: str) -> Reference | None:
        reference = _absolute_reference(text)
        if reference is None or self.is_a_name is None:
            return None
        path_start = len(text) - len(reference.jsonpath or "")
        # A name or a selector may hold an operator, but a JSONPath cannot.
        if any(symbol[0] in "+-*/" and symbol.start() >= path_start for symbol in _outer_symbols(text)):
            return None
        return reference if self.is_a_name(reference) else None

    def _arithmetic(self, text: str, operators: list[re.Match[str]], depth: int) -> Arithmetic:
        operands = [self._operand(part, depth) for part in _between(text, operators)]
        return Arithmetic(tuple(operator[0] for operator in operators), tuple(operands))

    def _operand(self, text: str, depth: int) -> Expression:
        if _CONSTANT.fullmatch(text):
            return Fraction(text)
        if _LOOSE_OPERATOR.search(text):
            raise malformed(f"an operator lacks a value in `{text}`", "Write one on each side: `run#a + run#b`.")
        return self.parse(text, depth + 1)

    def _call(self, function: str, argument_text: str, depth: int) -> Call | Reference:
        if function not in _ARITY:
            hint = did_you_mean(function, _ARITY) or f"Use {', '.join(_ARITY)}."
            raise malformed(f"`{function}` is not a function", hint)
        arguments = split_arguments(argument_text)
        arity = _ARITY[function]
        if arity is not None and len(arguments) != arity:
            raise malformed(f"`{function}` takes {arity} argument(s), not {len(arguments)}")
        if function == "newest":
            # It names a file, wherever a name can stand.
            return Reference(f"newest({arguments[0]})")
        if function == "each":
            items = self.parse(arguments[0], depth + 1)
            return Call(function, (items, self._replace(has_item=True).parse(arguments[1], depth + 1)))
        return Call(function, tuple(self.parse(argument, depth + 1) for argument in arguments))

    def _reference(self, text: str) -> Reference:
        if not text:
            raise malformed("an argument is empty")
        if self.has_item and (relative := _RELATIVE.fullmatch(text)):
            return Reference("", relative["selector"], relative["bracketed"] or relative["dotted"])
        reference = _absolute_reference(text)
        if reference is None:
            raise malformed(f"`{text}` is not a reference")
        return reference


def _absolute_reference(text: str) -> Reference | None:
    parts = _REFERENCE.fullmatch(text)
    if parts is None:
        return None
    artifact = parts["quoted"] or parts["bare"]
    selector, jsonpath = parts["selector"], parts["jsonpath"]
    if not artifact.strip() or selector == "" or jsonpath == "":
        return None
    return Reference(artifact, selector and selector.strip(), jsonpath)


def split_arguments(text: str, separator: str = ",") -> list[str]:
    """Splits at each `,`, `;` or `&` that is outside brackets and quotes."""
    separators = [symbol for symbol in _outer_symbols(text) if symbol[0] == separator]
    return _between(text, separators)


def _between(text: str, symbols: list[re.Match[str]]) -> list[str]:
    starts = [0, *(symbol.end() for symbol in symbols)]
    ends = [*(symbol.start() for symbol in symbols), len(text)]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]


def _outer_symbols(text: str) -> Iterator[re.Match[str]]:
    """Those outside brackets, and each bracket that closes an outermost pair."""
    depth = 0
    for found in _SYMBOL.finditer(text):
        symbol = found[0]
        if symbol == '"':
            raise malformed(f"a quote is not closed in `{text}`")
        if symbol in ("(", "["):
            depth += 1
        elif symbol in (")", "]"):
            depth -= 1
        if depth < 0:
            break
        if depth == 0:
            yield found
    if depth:
        raise malformed(f"the brackets in `{text}` do not match")
