"""The lines of TREC's text files: fields between blanks, and comments after `#`."""

from collections.abc import Iterator

from cortex_reports.files.text import LINE_BREAK, Text
from cortex_reports.results.reading import finite


def fields_by_line(text: Text) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(LINE_BREAK.split(text.content), 1):
        fields = line.split()
        if fields and not fields[0].startswith("#"):
            yield number, fields


def number_in(field: str) -> float | None:
    """In any of C's forms, since that is how trec_eval reads it."""
    try:
        return finite(float(field))
    except ValueError:
        return None
