"""The data in a script such as `data.js`: literals that are assigned to names. Nothing in it is ever run."""

import json
import re
from typing import NamedTuple

from cortex_reports.files.json_text import parse_values, repeated_key
from cortex_reports.files.text import LINE_BREAK, Text
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Pointer

_COMMENT = r"//[^\r\n]* | /\* (?s:.*?) \*/"
_NAME = r"[^\W\d][\w$]* | \$[\w$]*"
_BETWEEN_STATEMENTS = re.compile(rf"""(?: [\s;] | {_COMMENT} | ["']use\ strict["'] )*+""", re.VERBOSE)
_ASSIGNMENT = re.compile(
    rf"""
    (?: export \s+ (?P<default> default ) \b                              # export default
      | (?: export \s+ )? (?: (?: var | let | const ) \s+ )?              # const
        (?P<target> (?:{_NAME}) (?: \. (?:{_NAME}) )* ) \s* =             # window.BENCHMARK_DATA =
    ) \s*
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(
    rf"""
      (?P<blank> \s+ | {_COMMENT} )
    | (?P<string> " (?: [^"\\\r\n] | \\. )*+ " | ' (?: [^'\\\r\n] | \\. )*+ ' )
    | (?P<key> (?: {_NAME} | \d+ ) (?= \s* : ) )
    | (?P<number> [-+]? (?: \d [\d_]* \.? \d* | \. \d+ ) (?: [eE] [-+]? \d+ )? (?![\w.]) )
    | (?P<word> -? (?:{_NAME}) )
    | (?P<mark> [\[\]{{}}:,] )
    """,
    re.VERBOSE,
)
_ESCAPE_OR_QUOTE = re.compile(r'\\.|"')
_ESCAPES_IN_JSON = {"\\'": "'", '"': '\\"', "\\x": "\\u00"}
_WORDS_IN_JSON = {word: word for word in ("true", "false", "null", "NaN", "Infinity", "-Infinity")}
_WORDS_IN_JSON["undefined"] = "null"
_WHOLE_NUMBER = re.compile(r"[-+]?\d+")


class ScriptData(NamedTuple):
    data: object
    """The one value that it assigns; of several, an object with each under its name."""
    lines: dict[Pointer, int]


def parse_script(text: Text) -> ScriptData:
    content = text.content
    values: dict[str, object] = {}
    lines: dict[Pointer, int] = {}
    offset = _next_statement(content, 0)
    while offset < len(content):
        assignment = _ASSIGNMENT.match(content, offset)
        if assignment is None:
            raise _is_code(text, offset)
        *owners, name = (assignment["target"] or assignment["default"]).split(".")
        if not values.keys().isdisjoint(owners):
            raise _is_code(text, offset)
        first = _TOKEN.match(content, assignment.end())
        only_exports = first and first[0] in values and (owners or assignment["default"])
        if first and only_exports:
            end = first.end()
        elif name in values:
            raise repeated_key(name, *text.position(offset))
        else:
            values[name], end = _literal(text, assignment.end())
            lines[(name,)] = text.position(offset)[0]
        offset = _next_statement(content, end)
    if not values:
        raise UnreadableError("the script assigns no data", hint="Write, for example, `var data = [...];`.")
    if len(values) == 1:
        return ScriptData(values.popitem()[1], {(): min(lines.values())})
    return ScriptData(values, lines)


def _next_statement(content: str, offset: int) -> int:
    between = _BETWEEN_STATEMENTS.match(content, offset)
    return between.end() if between else offset


def _is_code(text: Text, offset: int) -> UnreadableError:
    hint = "Keep only literals that are assigned to names, or save the data as JSON."
    return UnreadableError("this is code, which could change the data and is never run", *text.position(offset), hint)


def _literal(text: Text, start: int) -> tuple[object, int]:
    """The value that begins at `start`, and where it ends."""
    as_json, end = _as_json(text, start)
    try:
        return parse_values(Text(as_json)).values[0], end
    except UnreadableError as error:
        line = text.position(start)[0] + error.line - 1
        raise UnreadableError(error.message.replace("JSON", "data"), line, hint=error.hint) from None


def _as_json(text: Text, offset: int) -> tuple[str, int]:
    """With the same line breaks, so that a fault is found on its own line."""
    parts: list[str] = []
    depth = 0
    open_comma = None
    while token := _TOKEN.match(text.content, offset):
        offset = token.end()
        if token["blank"]:
            parts.append(" " + "\n" * len(LINE_BREAK.findall(token[0])))
            continue
        if token[0] in ("]", "}") and open_comma is not None:
            parts[open_comma] = ""
        open_comma = len(parts) if token[0] == "," else None
        parts.append(_token_in_json(text, token))
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth <= 0:
            return "".join(parts), offset
    if offset == len(text.content):
        raise UnreadableError("the file ends too early", *text.position(offset))
    raise _is_code(text, offset)


def _token_in_json(text: Text, token: re.Match[str]) -> str:
    written = token[0]
    if token["string"]:
        escaped = _ESCAPE_OR_QUOTE.sub(lambda found: _ESCAPES_IN_JSON.get(found[0], found[0]), written[1:-1])
        return '"' + escaped.replace("\t", "\\t") + '"'
    if token["key"]:
        return f'"{written}"'
    if token["number"]:
        digits = written.replace("_", "").removeprefix("+")
        # 010 is eight to some engines, and stays an error.
        return digits if _WHOLE_NUMBER.fullmatch(digits) else json.dumps(float(digits))
    if token["mark"]:
        return written
    if written not in _WORDS_IN_JSON:
        raise _is_code(text, token.start())
    return _WORDS_IN_JSON[written]
