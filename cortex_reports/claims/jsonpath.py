"""Selects raw values with JSONPath (RFC 9535), and catches its traps."""

import re
from typing import Any

from cortex_reports.claims.expressions import malformed
from cortex_reports.files.source import walk
from cortex_reports.model.run import Pointer

_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_EXISTENCE_TEST = re.compile(
    r"""(?:\?|&&)[\s(!]*@(?:\.\w+|\[[^\]]+\])*?(?:\.(\w+)|\[['"]([^'"]+)['"]\])\s*(?=[\])]|&&)"""
)
_PLAIN_PATH = re.compile(r"\$(?:\.[A-Za-z_]\w*|\[(?:0|[1-9]\d{0,9})\])+", re.ASCII)


def find_values(data: Any, path: str) -> list[tuple[Pointer, Any]]:
    query = path if path.startswith("$") else f"${path}" if path.startswith(("[", ".")) else f"$.{path}"
    if _PLAIN_PATH.fullmatch(query):
        return _follow(data, tuple(key or int(index) for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", query)))
    _refuse_traps(query, data)
    import jsonpath_rfc9535

    try:
        return [(tuple(node.location), node.value) for node in jsonpath_rfc9535.find(query, data)]
    except (jsonpath_rfc9535.JSONPathError, RecursionError, ValueError, OverflowError) as error:
        hint = "Put a key with punctuation in brackets, as in `['recall@10']`."
        raise malformed(f"`{path}` is not valid JSONPath: {str(error).splitlines()[0]}", hint) from None


def _follow(data: Any, pointer: Pointer) -> list[tuple[Pointer, Any]]:
    """Most paths are plain keys, and the library takes longer to import than a whole check."""
    for step in pointer:
        steps = range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else ()
        if step not in steps:
            return []
        data = data[step]
    return [(pointer, data)]


def _refuse_traps(query: str, data: Any) -> None:
    bare = _STRING.sub("''", query)
    if punctuated := re.search(r"\.(\w+(?:[-@]\w+)+)", bare):
        raise malformed(f"`.{punctuated[1]}` needs brackets in JSONPath", f"Write `['{punctuated[1]}']`.")
    if bare.count("..") > 2:
        raise malformed("a JSONPath may descend with `..` at most twice", "Name the keys on the way.")
    for test in _EXISTENCE_TEST.finditer(query):
        key = test[1] or test[2]
        if any(pointer[-1:] == (key,) and value in (False, None) for pointer, value in walk(data)):
            raise malformed(
                f"`?@.{key}` tests that the key exists, so it also selects records where it is false or blank",
                f"Write `@.{key}==true`, `@.{key}==1` or `@.{key}!=null`.",
            )
