"""Which numbers `check` expects a marker on, and which more `bind` looks at."""

import pytest

from cortex_reports.analysis.analyser import Analyser
from cortex_reports.analysis.result_numbers import possible_results, unbound_results
from cortex_reports.files.text import Text
from cortex_reports.project.project import Project


def numbers(find, body):
    analysis = Analyser(Project()).analyse("README.md", Text(f"# Elm\n\n## Results\n\n{body}\n"))
    return [number.text for _, number in find(analysis)]


def table(*rows):
    header, *body = rows
    rule = "|".join("-" for _ in header.split("|"))
    return "\n".join(f"|{row}|" for row in (header, rule, *body))


@pytest.mark.parametrize(
    "body",
    [
        "Machine: linux arm64 | 8 vCPUs | 23.5GB Mem",
        "Measured on a laptop with 36 GB, at 2.40 GHz.",
        "En un portátil con 36 GB.",
        "We sample at temp 0.2.",
        "The scans are 1280 × 960, or 640×480 pixels.",
        "The Top-3 point estimate is noisy.",
        "It ran on 2031-04-11 at 14:35, on 500 questions (n = 40).",
        table("Rank|Model|Questions|Threads|N", "11|elm|500|16|40"),
        table("Setting|Value", "Batch size|32", "Seed|17"),
    ],
)
def test_the_setup_is_no_result(ws, body):
    assert numbers(possible_results, body) == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("On a laptop it peaks at 3.1 GB.", ["3.1 GB"]),
        ("It needs 87 MB memory.", ["87 MB"]),
        ("It is 12× faster.", ["12×"]),
        ("It reads 41,000 rows/s.", ["41,000 rows/s"]),
        ("It gains 3 points.", ["3 points"]),
    ],
)
def test_a_result_beside_such_words_is_still_reported(ws, body, expected):
    assert numbers(unbound_results, body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (table("System|Errors|Retries", "elm|7|1,204 ❌"), ["7", "1,204"]),
        (table("System|Tokens", "elm|400-900"), ["400", "900"]),
        (table("Library|Size", "elm|12 kB"), ["12 kB"]),
        (table("Runtime|Mean|Max|Min", "Node|41.5|50|38"), ["41.5", "50", "38"]),
        ("The other reaches 449.", ["449"]),
        ("Its F1 is `0.4983`, with `alpha=0.35`.", ["0.4983"]),
    ],
)
def test_bind_looks_at_numbers_that_check_does_not_report(ws, body, expected):
    assert numbers(possible_results, body) == expected
    assert numbers(unbound_results, body) == []


def test_text_output_groups_unbound_numbers_and_json_keeps_each(ws):
    ws.reports(run={"accuracy": 0.5})
    scores = table("System|Accuracy|F1", "elm|71.2%|0.61", "fir|64.0%|0.55")
    ws.write("README.md", f"## Results\n\nWe score 50%<!-- claim: run#accuracy -->, up from 41%.\n\n{scores}\n")
    ws.write("docs/few.md", "## Results\n\nIt takes 3.5 ms.\n")
    printed = ws.run("check").out.splitlines()
    assert printed[:3] == [
        "README.md:3:51: warning[unbound-number] 5 numbers look like results, and no marker ties them to a file",
        "      | 4 in the table at line 5: 71.2%; 0.61; 64.0%; …",
        "      | 1 in the text, at line 3: 41%",
    ]
    assert printed[5].startswith("docs/few.md:3:10: warning[unbound-number] 3.5 ms looks like a result")
    assert printed[-1].startswith("0 errors, 6 warnings.")
    assert ws.rules() == ["unbound-number"] * 6
    assert len(ws.run("check", "--format", "sarif").json["runs"][0]["results"]) == 6


def test_a_doc_of_many_tables_takes_few_lines(ws):
    ws.reports(run={"accuracy": 0.5})
    ws.write("README.md", "## Results\n\n" + (table("System|Accuracy", "elm|71.2%") + "\n\n") * 30)
    printed = ws.run("check").out
    assert printed.count("in the table at line") == 8
    assert "22 in later tables, from line 37" in printed
