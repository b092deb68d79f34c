"""The model of a doc: what Markdown gives it, and that its builder needs no Markdown."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cortex_reports.docs.builder import DocBuilder
from cortex_reports.docs.markers import Comment
from cortex_reports.docs.markup import markdown, markup_for, parse_doc
from cortex_reports.docs.model import Doc, Span
from cortex_reports.docs.text_builder import TextBuilder
from cortex_reports.files.text import Text


def parse(content):
    return parse_doc("doc.md", Text(content), "en")


def test_the_markup_follows_from_the_suffix():
    assert markup_for("docs/README.MD") is markdown()
    assert markup_for("notes.markdown") is markdown()
    assert markup_for("results.json") is None
    assert parse_doc("NOTES.txt", Text("# Title"), "en").sections[1].heading == "Title"


@pytest.mark.parametrize(
    ("content", "marked"),
    [
        ("Now 56% here.", "Now 56%^ here."),
        ("Now **56%** here.", "Now **56%**^ here."),
        ("Now **56% here**.", "Now **56%^ here**."),
        ("Now [`56%`](a.md).", "Now [`56%`](a.md)^."),
        ("Now 56&percnt; here.", "Now 56&percnt;^ here."),
        ("> One\r\n> 56% two", "> One\r\n> 56%^ two"),
        ("a | b\n--|--\nx \\| y | 56%", "a | b\n--|--\nx \\| y | 56%^"),
        ("![r](https://img.shields.io/badge/r-56%25-red).", "![r](https://img.shields.io/badge/r-56%25-red)^."),
    ],
)
def test_a_marker_goes_after_the_markup_that_ends_with_its_number(content, marked):
    doc = parse(content)
    passage = doc.passages[-1]
    start = passage.text.index("56%")
    offset = doc.markup.marker_offset(passage, start, start + 3)
    assert content[:offset] + "^" + content[offset:] == marked


def test_a_marker_that_changes_the_page_is_noticed():
    assert markdown().looks_the_same("Now **56%**.", "Now **56%**<!-- claim: a -->.")
    assert not markdown().looks_the_same("Now **56%**.", "<!-- claim: a -->Now **56%**.")


def test_struck_out_text_is_told_from_code():
    (passage,) = parse("It is `make`: ~~51%~~ <del>52%</del> <s>53%</s> <kbd>Tab</kbd> 56%").passages
    assert [span.of(passage.text) for span in passage.struck] == ["51%", "52%", "53%"]
    assert [span.of(passage.text) for span in passage.code] == ["make", "Tab"]


FRAGMENTS = [
    *("\n", "\n", "\n\n", " ", "    ", "\t", "word", "56", "1. ", "2) ", "- ", "+ ", "> ", "# ", "---", "==="),
    *("\n* ", "\n***\n", "\n___\n", "\n```\n", "\n~~~\n", "|", "| a | b |\n|---|---|\n", "a|b\n-|-\n", "| 1 | 2 |"),
]


def words(text):
    return re.findall(r"\w+", text.replace("_", " "))


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join))
@example("Title\n===\none\n| a | b |\n|---|---|\n| 1 \\| 2 |\n1 | 2 | 3\n- item\nlazy\n\n    code")
def test_the_shortcuts_find_the_passages_that_markdown_it_does(content):
    kinds = {"paragraph_open": "paragraph", "heading_open": "heading", "th_open": "cell", "td_open": "cell"}
    tokens = MarkdownIt("commonmark").enable("table").parse(content)
    expected = [
        (kinds[token.type], words(tokens[index + 1].content))
        for index, token in enumerate(tokens)
        if token.type in kinds
    ]
    found = [(passage.kind, words(passage.source.of(content))) for passage in parse(content).passages]
    assert found == expected


def test_a_wide_header_over_short_rows_makes_a_bounded_table():
    doc = parse("|a" * 1025 + "\n" + "|-" * 1025 + "\n" + "|x\n" * 1000)
    assert len(doc.tables[0].rows) == 1 + 64


class LineMarkup:
    """Each line is a paragraph, or a heading after `=`. A comment runs from `%` to the end of its line."""

    def comment(self, body):
        return f"% {body}"

    def parse(self, content):
        doc = Doc("doc.txt", Text(content), "en", self)
        builder = DocBuilder(doc)
        lines = list(re.finditer(r"(?m)^(?=.)(?P<heading>=?)(?P<text>[^%\n]*)(?P<comment>%.*)?", content))
        for line in lines:
            passage = builder.new_passage("paragraph", line.start(), line[0])
            text = TextBuilder(self)
            text.append(line["text"], *line.span("text"))
            if line["comment"]:
                text.add_comment(Comment(line["comment"][1:], Span(*line.span("comment")), line.start("comment") + 1))
            text.fill(passage)
            if line["heading"]:
                builder.add_heading(passage, level=1)
            else:
                builder.add(passage)
        builder.finish(Span(*line.span()) for line in lines)
        return doc


def test_another_markup_gets_sections_markers_blocks_and_waivers_from_the_builder():
    content = (
        "=Results\n% allow: stale-number an old run\nIt was 26% claim: before\n"
        "% render: rules\ngenerated\n% /render\nNow 56% clam: after\n% render: rules\n"
    )
    doc = LineMarkup().parse(content)
    assert doc.sections[1].heading == "Results"
    assert [marker.body for marker in doc.passages[2].markers] == ["before"]
    assert [waiver.covers.of(content) for waiver in doc.waivers] == ["It was 26% claim: before"]
    assert [block.body.of(content) for block in doc.blocks] == ["\ngenerated\n"]
    assert [marker.body for marker in doc.bad_markers] == [
        "this looks like a marker; expected `% claim: …`",
        "this block has no `% /render`",
    ]
