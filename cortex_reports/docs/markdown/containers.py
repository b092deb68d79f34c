"""A markdown-it rule for the indented containers of MkDocs, whose bodies CommonMark reads as code."""

import re

from markdown_it.rules_block import StateBlock

_TITLED = re.compile(r'(?:!!!|\?\?\?\+?) ?[\w-]+(?: +[\w-]+)*(?: +"(.*)")?\s*$|===[!+]{0,2} +"(.*)"\s*$')
_DEFINITION = re.compile(r"(?:\[\^[\w-]+\]:|:)[ \t]+(.*\S)")


def indented_container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Admonitions, tabs, footnotes and definitions: a first line, then a body indented by four."""
    first = state.bMarks[start] + state.tShift[start]
    if state.src[first : first + 1] not in ("!", "?", "=", "[", ":") or state.is_code_block(start):
        return False
    line = state.src[first : state.eMarks[start]]
    match = _TITLED.match(line) or _DEFINITION.match(line)
    if match is None or silent:
        return match is not None
    indent = state.sCount[start] + 4
    last = start + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
        last += 1
    state.push("container_open", "div", 1).map = [start, last]
    if title := match[match.lastindex or 0] if match.lastindex else None:
        token = state.push("inline", "", 0)
        token.content, token.map, token.children = title, [start, start + 1], []
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, last
    state.md.block.tokenize(state, start + 1, last)
    state.blkIndent, state.lineMax = outer
    state.push("container_close", "div", -1)
    state.line = last
    return True
