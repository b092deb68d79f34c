"""What must hold of the parsers on any text. The property tests and the fuzzer both drive these."""

from cortex_reports.claims.doc_prose import DocProse
from cortex_reports.claims.expressions import parse_expression
from cortex_reports.docs.markup import parse_doc
from cortex_reports.files.source import parse_source, walk
from cortex_reports.files.text import Text
from cortex_reports.language.lexicon import load_lexicon
from cortex_reports.language.prose import ProseReader
from cortex_reports.model.errors import FindingError, UnreadableError
from cortex_reports.results.registry import read


def markdown(content):
    """Each marker and number is placed on its own characters in the file."""
    document = parse_doc("doc.md", Text(content), "en")
    prose = DocProse(ProseReader(load_lexicon()), "en")
    for passage in document.passages:
        for marker in passage.markers:
            assert content[marker.source.start :].startswith("<!--")
        for number in prose.of(passage).numbers:
            prose.context(passage, number)
            start, end = passage.source_of(*number.digits)
            assert 0 <= start <= end <= len(content)
            if "&" not in content and "shields.io" not in content:
                assert content[start : start + 2].lstrip("\\")[0] == passage.text[number.digits[0]]


def numbers(text):
    for language in ("en", "es"):
        for number in ProseReader(load_lexicon()).read(text, language).numbers:
            assert text[number.start : number.end] == number.text
            assert number.start <= number.digits[0] < number.digits[1] <= number.end


def expression(text):
    try:
        assert parse_expression(text) is not None
    except FindingError as error:
        assert error.rule == "bad-marker"


def data_file(content, suffix):
    """It is read, with a place inside the file for every value, or refused with a place."""
    text = Text(content)
    try:
        source = parse_source(text, suffix)
        problems = read(source).problems
    except UnreadableError as error:
        assert error.line >= 1
        return
    for pointer in (*(pointer for pointer, _ in walk(source.data)), *(problem.pointer for problem in problems)):
        assert min(source.locate(pointer)) >= 1
