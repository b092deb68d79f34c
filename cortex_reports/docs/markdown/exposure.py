"""Finds the markers that CommonMark hides, and that GitHub or an extension of MkDocs would show or trip over."""

import re

_MARKER = re.compile(r'<!-- (?:claim|table|claim "[^"]+"): (?P<body>.*?) -->')
# Stands for a marker, whose own brackets and signs are then not taken for the page's.
_STAND_IN = "\0"
_BLANK_LINE = re.compile(r"\n\s*\n")
_VERBATIM = re.compile(
    r"""
      \$\$ .*? (?: \$\$ | \Z )                              # display math
    | (?<!\\) \$ (?!\s) [^$]++ (?<![\s\\]) \$ (?!\d)        # $x = 1$, but not $5 or $6
    | \\\( .*? (?: \\\) | \Z )
    | \\\[ .*? (?: \\\] | \Z )
    | \\begin\{ (?: .* \\end\{ | .* )
    | <(textarea|title)\b .*? (?: </\1> | \Z )
    | \{\{ .*? (?: \}\} | \Z )                               # a macro's arguments
    """,
    re.VERBOSE | re.DOTALL,
)


def count_exposed_markers(markdown: str) -> int:
    # Before CommonMark 0.31, a comment with two dashes in it was text.
    count = sum("--" in marker["body"] for marker in _MARKER.finditer(markdown))
    text = _MARKER.sub(_STAND_IN, markdown)
    # Attributes, as in `{ width=200 }`, apply only to what they touch.
    count += text.count(_STAND_IN + "{")
    for paragraph in _BLANK_LINE.split(text):
        if _STAND_IN in paragraph:
            count += sum(verbatim[0].count(_STAND_IN) for verbatim in _VERBATIM.finditer(paragraph))
    return count
