import json
from decimal import Decimal
from fractions import Fraction

import builders as b
import parser_properties
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cortex_reports.files.source import parse_source, walk
from cortex_reports.files.text import Text
from cortex_reports.language.lexicon import load_lexicon
from cortex_reports.language.prose import ProseReader


def joined(pieces):
    return st.lists(st.sampled_from(pieces.split("¦")), max_size=30).map("".join)


@given(
    joined(
        "56¦0,5¦%¦ ¦\t¦\n¦\r\n¦\r¦> ¦- ¦# ¦|¦|-|\n¦**¦`¦[¦](x)¦![¦\\¦ñ¦😀"
        "¦<!-- claim: a -->¦<!--¦-->¦!!! note\n    ¦<b>¦```\n"
    )
)
def test_markdown_positions(content):
    parser_properties.markdown(content)


@given(joined("1¦0¦,¦.¦/¦-¦−¦+¦%¦ ¦\u202f¦e¦k¦<¦>¦=¦~¦×¦ms¦pts¦$¦٣¦²") | st.text(max_size=20))
def test_number_spans(text):
    parser_properties.numbers(text)


@given(joined("a¦delta¦mean¦(¦)¦,¦:¦#¦/¦[¦]¦\"¦'¦\\¦ ¦1¦*"))
def test_expressions_parse_or_are_refused(text):
    parser_properties.expression(text)


@given(joined('a¦1¦,¦;¦: ¦ = ¦"¦[¦]¦{¦}¦\n¦- ¦&x ¦*x¦\t'), st.sampled_from([".json", ".csv", ".yaml", ".toml", ".txt"]))
def test_data_files_are_read_or_refused(content, suffix):
    parser_properties.data_file(content, suffix)


@given(st.integers(0, 10**9), st.integers(0, 5), st.booleans(), st.sampled_from(["en", "es"]))
def test_a_written_number_reads_back(whole, places, grouped, language):
    text = f"{Decimal(whole).scaleb(-places):{',' * grouped}.{places}f}"
    text = text.translate(str.maketrans(",.", ".,")) if language == "es" else text
    (number,) = ProseReader(load_lexicon()).read(f"is {text}.", language).numbers
    assert number.readings[0][:2] == (Fraction(whole, 10**places), places)


JSON = st.recursive(
    st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=12,
)


@given(
    st.dictionaries(st.text(max_size=3), JSON, min_size=1),
    st.sampled_from([None, 0, 2]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_json_positions(data, indent, newline):
    text = Text(json.dumps(data, indent=indent, ensure_ascii=False).replace("\n", newline))
    source = parse_source(text, ".json")
    for pointer, value in walk(data):
        line, column = source.locate(pointer)
        assert text.line(line)[column - 1 :].startswith(json.dumps(value, ensure_ascii=False))


STYLES = ["0.50", "0,5000", "**50%**", "50,0 %", "`0.500`", "[50.0%](x.md)", "50/100", "~50%"]
PLACES = ["{}", "> It is {}.", "- ñ😀 {}", "| a |\n|-|\n| {} |", "!!! note\n\n    {}", "## At {}"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(1, 100),
    st.lists(st.tuples(st.sampled_from(PLACES), st.sampled_from(STYLES)), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_render_then_check(ws, correct, claims, newline, encoding):
    """`render` mends every number, changes only digits, and then has nothing to do."""
    ws.reports(run=b.judged(correct))
    doc = "\n\nText.\n\n".join(place.format(f"{style}<!-- claim: run -->") for place, style in claims).replace(
        "\n", newline
    )
    file = ws.write("README.md", doc.encode(encoding))
    assert ws.run("render").code == 0
    assert ws.errors() == []
    no_digits = str.maketrans("", "", "0123456789")
    assert file.read_bytes().decode(encoding).translate(no_digits) == doc.translate(no_digits)
    assert ws.run("render", "--diff").code == 0
