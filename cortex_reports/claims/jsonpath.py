"""Selects raw values with JSONPath (RFC 9535), and catches its traps."""

import re
from typing import Any, NamedTuple

from cortex_reports.claims.expressions import malformed
from cortex_reports.files.source import walk
from cortex_reports.model.run import Pointer

_STRING = re.compile(
    r"""
    ' (?: [^'\\] | \\. )* '     # 'multi-hop'
    | " (?: [^"\\] | \\. )* "   # "multi-hop"
    """,
    re.VERBOSE,
)
_EXISTENCE_TEST = re.compile(
    r"""
    (?: \? | && ) [\s(!]*                                     # a test begins, as in [?@.judge.hit]
    @ (?: \.\w+ | \[ [^\]]+ \] )*?                            # @.judge
    (?: \.(?P<dotted>\w+) | \[ ['"] (?P<quoted>[^'"]+) ['"] \] )  # .hit
    \s* (?= [\])] | && )                                      # and ends, with no comparison
    """,
    re.VERBOSE,
)
_PLAIN_STEP = r"\.(?P<key>[A-Za-z_]\w*)|\[(?P<index>0|[1-9]\d{0,9})\]"
_PLAIN_PATH = re.compile(rf"\$(?:{_PLAIN_STEP})+", re.ASCII)
_PUNCTUATED_KEY = re.compile(r"\.(\w+(?:[-@]\w+)+)")
_MOST_DESCENTS = 2


class Node(NamedTuple):
    pointer: Pointer
    content: object


def find_values(data: Any, path: str) -> list[Node]:
    query = _with_root(path)
    if _PLAIN_PATH.fullmatch(query):
        return _follow(data, _steps_of(query))
    _refuse_traps(query, data)
    # Most paths are plain keys, and the library takes longer to import than a whole check.
    import jsonpath_rfc9535

    try:
        nodes = jsonpath_rfc9535.find(query, data)
    except (jsonpath_rfc9535.JSONPathError, RecursionError, ValueError, OverflowError) as error:
        reason = str(error).partition("\n")[0]
        hint = "Put a key with punctuation in brackets, as in `['recall@10']`."
        raise malformed(f"`{path}` is not valid JSONPath: {reason}", hint) from None
    return [Node(tuple(node.location), node.value) for node in nodes]


def _with_root(path: str) -> str:
    if path.startswith("$"):
        return path
    if path.startswith(("[", ".")):
        return f"${path}"
    return f"$.{path}"


def _steps_of(plain_path: str) -> Pointer:
    steps = re.finditer(_PLAIN_STEP, plain_path)
    return tuple(step["key"] or int(step["index"]) for step in steps)


def _follow(data: Any, pointer: Pointer) -> list[Node]:
    for step in pointer:
        is_key = isinstance(data, dict) and step in data
        is_index = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if not is_key and not is_index:
            return []
        data = data[step]
    return [Node(pointer, data)]


def _refuse_traps(query: str, data: object) -> None:
    without_strings = _STRING.sub("''", query)
    if punctuated := _PUNCTUATED_KEY.search(without_strings):
        key = punctuated[1]
        raise malformed(f"`.{key}` needs brackets in JSONPath", f"Write `['{key}']`.")
    if without_strings.count("..") > _MOST_DESCENTS:
        raise malformed("a JSONPath may descend with `..` at most twice", "Name the keys on the way.")
    for test in _EXISTENCE_TEST.finditer(query):
        key = test["dotted"] or test["quoted"]
        if _is_ever_false(key, data):
            raise malformed(
                f"`?@.{key}` tests that the key exists, so it also selects records where it is false or blank",
                f"Write `@.{key}==true`, `@.{key}==1` or `@.{key}!=null`.",
            )


def _is_ever_false(key: str, data: object) -> bool:
    values = (value for pointer, value in walk(data) if pointer[-1:] == (key,))
    return any(value in (False, None) for value in values)
