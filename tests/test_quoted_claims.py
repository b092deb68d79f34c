"""Markers that quote their number, for where a comment cannot follow it."""

import pytest

MARKER = '<!-- claim "81.2%": run#accuracy -->\n'
BLOCKS = [
    '<img src="c.svg" alt="Accuracy of 81.2% on the benchmark" />\n',
    "![Accuracy of 81.2%](c.svg)\n",
    "$$\na = 81.2\\%\n$$\n",
    "```text\n$ bench --runs 3\naccuracy: 81.2%\n```\n",
    "\n    accuracy: 81.2%\n",
    '!!! note "Results"\n\n    A first paragraph.\n\n    Accuracy is 81.2%.\n',
    "> [!NOTE]\n> Accuracy is **81.2%**.\n",
    "- One\n- Accuracy is 81.2%\n",
    "| Run | Accuracy |\n|-|-|\n| new | 81.2% |\n",
]


@pytest.fixture(autouse=True)
def run(ws):
    ws.reports(run={"accuracy": 0.812, "recall": 0.8124})


@pytest.mark.parametrize("block", BLOCKS)
def test_a_quoted_number_is_checked_and_mended_with_its_quotation(ws, block):
    readme = f"# Results\n\n{MARKER}{block}"
    assert ws.findings(readme) == []

    ws.reports(run={"accuracy": 0.9})
    (finding,) = ws.findings()
    assert finding["rule"] == "stale-number"
    assert finding["line"] > 3
    assert readme.splitlines()[finding["line"] - 1][finding["column"] - 1 :].startswith("81.2")
    assert ws.run("render").code == 0
    assert ws.read("README.md") == readme.replace("81.2", "90.0")


def test_an_unbound_number_in_alt_text_is_told_to_be_quoted(ws):
    (finding,) = ws.findings(f"# Results\n\n{BLOCKS[0]}\nIt is 0.81<!-- claim: run#recall -->.\n")
    assert '<!-- claim "81.2%": ARTIFACT -->' in finding["hint"]


def test_a_marker_inside_html(ws):
    assert ws.findings(f'# Results\n\n<p align="center">\n{MARKER}{BLOCKS[0]}</p>\n') == []


def test_markers_for_a_number_that_occurs_twice_go_in_order(ws):
    readme = MARKER + MARKER.replace("accuracy", "recall") + "```\naccuracy 81.2%\nrecall 81.2%\n```\n"
    ws.reports(run={"accuracy": 0.812, "recall": 0.7})
    ws.write("README.md", readme)
    ws.run("render")
    assert ws.read("README.md") == readme.replace('81.2%": run#r', '70.0%": run#r').replace("l 81.2", "l 70.0")


def test_words_in_the_quotation_choose_among_equal_numbers(ws):
    ws.reports(run={"recall": 0.7})
    (finding,) = ws.findings('<!-- claim "recall 81.2%": run#recall -->\n```\nf1 81.2%\nrecall 81.2%\n```\n')
    assert finding["line"] == 4


@pytest.mark.parametrize(
    "after", ["", "It is 181.2%.\n", "It is -81.2%.\n", "Words.\n\nIt is 81.2%.\n", MARKER + "81.2%\n"]
)
def test_one_that_finds_no_number_is_a_bad_marker(ws, after):
    assert ws.errors(MARKER + after) == ["bad-marker"]


def test_a_quoted_number_may_be_unchecked(ws):
    assert ws.findings('# Results\n\n<!-- unchecked "81.2%": no log was kept -->\n' + BLOCKS[0]) == []
    assert ws.run("check", "--format", "json").json["summary"]["unchecked"] == 1
