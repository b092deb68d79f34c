"""What `bind` prints and writes, and how a person takes its proposals. Finding sources is tested in test_bind.py."""

import pytest
from builders import judged
from click.testing import CliRunner

from cortex_reports.analysis.analyser import Analyser
from cortex_reports.analysis.result_numbers import possible_results
from cortex_reports.binding.matches import Candidate, NumberMatch
from cortex_reports.binding.writing import mark
from cortex_reports.cli import cli
from cortex_reports.project.project import Project

LIBRARIES = {
    "elm": {"latency_ms": 18.42, "peak_mb": 71.53},
    "fir": {"latency_ms": 33.91, "peak_mb": 90.24},
    "oak": {"latency_ms": 47.13, "peak_mb": 64.81},
    "yew": {"latency_ms": 52.64, "peak_mb": 83.72},
}
TABLE = """## Results

| Library | Latency (ms) | Peak (MB) |
| --- | --- | --- |
| elm | 18.4 | 71.5 |
| fir | 33.9 | 90.2 |
| oak | 47.1 | 64.8 |
| yew | 52.6 | 83.7 |
"""
STALE_TABLE = TABLE.replace("33.9", "31.2")
EITHER_RUN = "LOCOMO accuracy is 56%.\n"


@pytest.fixture
def speeds(ws):
    ws.reports(speed={"libraries": LIBRARIES})
    return ws


@pytest.fixture
def twins(ws):
    ws.reports(one=judged(56), other=judged(56, commit="b" * 40))
    ws.write("README.md", EITHER_RUN)
    return ws


def answering(answers, *options):
    return CliRunner().invoke(cli, ["bind", "--interactive", *options], input=answers, catch_exceptions=False)


def marked_with(ws, doc, *expressions):
    """The doc after its numbers are tied to these sources in turn, and why any was not."""
    ws.write("README.md", doc)
    analyser = Analyser(Project())
    analysis = analyser.read("README.md")
    matches = []
    for (passage, number), expression in zip(possible_results(analysis), expressions, strict=True):
        matches.append(NumberMatch(passage, number, "bound", (Candidate(expression, None, (), True, 0, ()),)))
    marking = mark(analyser, analysis, matches)
    ws.write("README.md", marking.change.after)
    return marking.change.after, list(marking.refused.values())


def test_json_has_each_number_with_its_place_and_unrounded_candidates(speeds):
    speeds.write("README.md", STALE_TABLE)
    numbers = speeds.run("bind", "--format", "json").json["numbers"]
    assert [number["status"] for number in numbers] == ["bound"] * 2 + ["stale"] + ["bound"] * 5
    stale = numbers[2]
    assert (stale["path"], stale["line"], stale["column"], stale["written"]) == ("README.md", 6, 9, "31.2")
    assert (stale["candidates"][0]["value"], stale["candidates"][0]["files"]) == (33.91, ["reports/speed.json"])
    assert speeds.read("README.md") == STALE_TABLE


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_one_marker_binds_a_table_and_its_rows_stay_as_they_are(speeds, newline):
    speeds.write("README.md", TABLE.replace("\n", newline))
    assert "One marker covers 8" in speeds.run("bind", "--write").out
    written = speeds.read("README.md")
    assert written.count("<!--") == written.count("<!-- table: ") == 1
    assert written.endswith(TABLE.partition("\n\n")[2].replace("\n", newline))
    assert speeds.rules() == []
    speeds.reports(speed={"libraries": LIBRARIES | {"oak": {"latency_ms": 40.0, "peak_mb": 64.81}}})
    assert speeds.errors() == ["stale-number"]


def test_write_leaves_a_stale_cell_as_it_is_and_says_where_it_now_stands(speeds):
    speeds.write("README.md", STALE_TABLE)
    printed = speeds.run("bind", "--write").out
    line = speeds.line_of("README.md", "| 31.2 |")
    assert f"README.md:{line}:9: 31.2 is probably stale" in printed
    assert speeds.errors() == []
    assert speeds.run("bind", "--accept", f"README.md:{line}").code == 0
    assert "| 33.9" in speeds.read("README.md")
    assert speeds.rules() == []


def test_write_does_not_bind_what_a_table_marker_leaves_out(speeds):
    doc = TABLE.replace("| Library", "<!-- table: speed#libraries.{1}; Latency=.latency_ms; Peak=- -->\n\n| Library")
    speeds.write("README.md", doc)
    assert "Bound 0 of 4 numbers; 0 probably stale, 4 to choose" in speeds.run("bind", "--write").out
    assert speeds.read("README.md") == doc


def test_a_cell_that_is_left_out_is_no_weak_evidence_for_the_words_beside_it(speeds):
    marker = "<!-- table: speed#libraries.{1}; Latency=.latency_ms; Recall=- -->"
    table = TABLE.replace("| Library", f"{marker}\n\n| Library").replace("Peak (MB)", "Recall@5")
    assert speeds.errors(table) == []


def test_accepting_a_table_binds_it_and_mends_its_stale_cell(speeds):
    speeds.write("README.md", STALE_TABLE)
    assert "cortex-reports bind --accept README.md:3" in speeds.run("bind").out
    assert "31.2 is now 33.9" in speeds.run("bind", "--accept", "README.md:3").out
    assert speeds.read("README.md").endswith(TABLE.partition("\n\n")[2])
    assert speeds.run("check", "--strict", "--format", "json").json["summary"]["claims"] == 8


@pytest.mark.parametrize(("place", "source"), [("1", "one"), ("1:2", "other"), ("1:20:2", "other")])
def test_accept_takes_the_chosen_candidate_and_nothing_else(twins, place, source):
    twins.write("docs/clear.md", "The other run's LOCOMO accuracy is 56%.")
    assert twins.run("bind", "--accept", f"README.md:{place}").code == 0
    assert twins.read("README.md") == f"LOCOMO accuracy is 56%<!-- claim: {source} -->.\n"
    assert "claim" not in twins.read("docs/clear.md")


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("README.md", "expected DOC:LINE"),
        ("README.md:one", "expected DOC:LINE"),
        ("README.md:2", "no unmarked result number"),
        ("README.md:1:0", "no candidate 0"),
        ("README.md:1:20", "no candidate 20"),
        ("reports/one.json:1", "is not one of the docs"),
        ("absent.md:1", "absent.md"),
    ],
)
def test_a_bad_acceptance_writes_nothing(twins, place, message):
    outcome = twins.run("bind", "--accept", "README.md:1", "--accept", place)
    assert outcome.code == 2
    assert message in outcome.err
    assert twins.read("README.md") == EITHER_RUN


def test_a_stale_number_that_only_a_person_can_mend_is_not_accepted(ws):
    ws.reports(baseline=judged(26), tuned=judged(56))
    doc = "| | Before | After | Δ |\n|-|-|-|-|\n| LOCOMO | 0.26 | 0.56 | -0.30 |\n"
    ws.write("README.md", doc)
    outcome = ws.run("bind", "--accept", "README.md:3:26:1")
    assert outcome.code == 1
    assert "must be mended by hand" in outcome.out
    assert ws.read("README.md") == doc


@pytest.mark.parametrize(
    ("answers", "source"), [("y\n", "one"), ("2\n", "other"), ("what?\n9\n2\n", "other"), ("\n", None), ("", None)]
)
def test_interactive_asks_of_a_number(twins, answers, source):
    assert answering(answers).exit_code == 0
    marker = f"<!-- claim: {source} -->" if source else ""
    assert twins.read("README.md") == f"LOCOMO accuracy is 56%{marker}.\n"


def test_interactive_takes_a_table_in_one_answer(speeds):
    speeds.write("README.md", STALE_TABLE)
    assert "Bind 8 numbers, and mend 1?" in answering("y\n").stderr
    assert "| 33.9 |" in speeds.read("README.md")
    assert speeds.rules() == []


def test_what_was_taken_before_quitting_is_written(speeds):
    speeds.write("README.md", TABLE)
    answering("e\nn\ny\nq\n")
    assert speeds.read("README.md").count("<!--") == 1
    assert "| 71.5<!-- claim: " in speeds.read("README.md")


@pytest.mark.parametrize(
    "doc",
    [
        '## Results\n\n<img src="c.svg" alt="Accuracy of 81.2% on the benchmark" />\n',
        "## Results\n\nSee ![Accuracy of 81.2%](c.svg).\n",
        "## Results\n\nWe reach $\\text{accuracy}: 0.812 \\text{ here}$ today.\n",
        "## Results\n\n!!! note\n\n    Accuracy is 81.2%.\n",
        "## Results\n\n> Here is ![accuracy of 81.2%](c.svg).\n",
    ],
)
def test_a_quoted_claim_stands_where_a_comment_cannot_follow_the_digits(ws, doc):
    ws.reports(run={"accuracy": 0.812})
    written, refused = marked_with(ws, doc, "run#accuracy")
    assert refused == []
    assert written.count("<!--") == written.count('<!-- claim "') == 1
    assert ws.rules() == []
    ws.reports(run={"accuracy": 0.7})
    assert ws.errors() == ["stale-number"]


def test_a_quoted_claim_tells_equal_numbers_apart(ws):
    ws.reports(run={"accuracy": 0.812, "f1": 0.812})
    marked_with(ws, "## Results\n\n![Accuracy 81.2%, F1 of 81.2%](c.svg)\n", "run#accuracy", "run#f1")
    ws.reports(run={"accuracy": 0.812, "f1": 0.7})
    ws.run("render")
    assert "![Accuracy 81.2%, F1 of 70.0%]" in ws.read("README.md")


def test_a_marker_that_check_would_fail_is_not_written_and_the_others_are(ws):
    ws.reports(run={"accuracy": 0.812, "f1": 0.644})
    doc = "## Results\n\nAccuracy is 81.2%.\n\nF1 is 0.71.\n\nIt takes 3.5 ms.\n"
    written, refused = marked_with(ws, doc, "run#accuracy", "run#f1", "run#absent")
    assert written == doc.replace("81.2%", "81.2%<!-- claim: run#accuracy -->")
    assert len(refused) == 2


OLDER = "reports/speed.json is older in git than this number"


def test_bind_says_when_the_file_is_older_than_the_number(speeds):
    speeds.write("README.md", TABLE)
    speeds.commit()
    speeds.write("README.md", STALE_TABLE)
    speeds.commit()
    assert OLDER in speeds.run("bind").out


@pytest.mark.parametrize("is_committed", [True, False])
def test_bind_does_not_say_so_of_a_file_that_changed_since(speeds, is_committed):
    speeds.write("README.md", TABLE)
    speeds.commit()
    speeds.reports(speed={"libraries": LIBRARIES | {"fir": {"latency_ms": 31.2, "peak_mb": 90.24}}})
    if is_committed:
        speeds.commit()
    printed = speeds.run("bind").out
    assert "33.9 is probably stale" in printed
    assert "older in git" not in printed


@pytest.mark.parametrize(("earlier", "is_older"), [("18.4", True), ("16.1", False)])
def test_render_says_so_of_a_newer_number_and_not_of_a_newer_marker(speeds, earlier, is_older):
    speeds.write("README.md", f"It takes {earlier} ms.")
    speeds.commit()
    speeds.write("README.md", "It takes 16.1 ms<!-- claim: speed#libraries.elm.latency_ms -->.")
    speeds.commit()
    assert (f"README.md:1:10: 16.1 ms: {OLDER}" in speeds.run("render").out) == is_older
    assert "18.4 ms" in speeds.read("README.md")
