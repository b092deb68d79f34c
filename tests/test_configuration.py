import builders as b
import pytest

from cortex_reports.model.rules import RULES

ALIAS = '[artifacts.after]\npath = "reports/run.json"\n'


@pytest.fixture
def ws(ws):
    ws.reports(run=b.judged(commit=None))
    return ws


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('\nprodcut = "x"', "toml:2:1: `prodcut` is not a known key. Did you mean `product`?"),
        (ALIAS + 'subest = "x"', "Did you mean `subset`?"),
        ('[rules]\nstale-numbr = "off"', "Did you mean `stale-number`?"),
        (ALIAS + 'allow = { dirty-build = "" }', "needs a reason"),
        ("docs = 3", "`docs` is 3; expected type"),
        ("docs = [", "not valid TOML"),
    ],
)
def test_a_bad_configuration_is_exit_2(ws, text, expected):
    ws.configure(text)
    outcome = ws.run("check")
    assert outcome.code == 2
    assert expected in outcome.err


def test_pyproject_sets_the_root_from_a_folder_below(ws, monkeypatch):
    ws.write("pyproject.toml", '[tool.cortex-reports.rules]\nmissing-identity = "error"\n')
    monkeypatch.chdir(ws.root / "reports")
    assert ws.errors() == ["missing-identity"]


def test_waivers_are_counted_and_pass_strict(ws):
    assert (ws.run("check").code, ws.run("check", "--strict").code) == (0, 1)
    ws.configure(ALIAS + 'allow = { missing-identity = "lost" }')
    ws.write("README.md", "## Results\n\n<!-- allow: unbound-number old -->\n\n- 0.5\n- 0.6\n")
    outcome = ws.run("check", "--strict", "--format", "json")
    assert (outcome.code, outcome.json["summary"]["waived"]) == (0, 3)


def test_a_waiver_covers_the_next_block_only(ws):
    ws.configure(ALIAS + 'commit = "abcdef0"\nallow = { dirty-build = "no need" }')
    doc = "## Results\n<!-- allow: unbound-number old -->\nWords.\n\nThen 0.5.\n\n<!-- allow: unbound-number -->\n"
    assert ws.rules(doc) == ["unused-waiver", "unbound-number", "bad-marker", "unused-waiver"]


def test_the_file_wins_over_a_declaration(ws):
    ws.configure(ALIAS + 'commit = "abcdef0"\njudge = "another"')
    assert ws.rules() == ["identity-conflict"]
    assert ws.show("after")["identity"]["judge"] == "judge-a"


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_is_explained(ws, rule):
    assert RULES[rule].how.split()[-1] in ws.run("explain", rule).out
