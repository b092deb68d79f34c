"""The same verdict from `check`, `build`, `mkdocs build` and pre-commit, each as a real process."""

import builders as b
import pytest
import yaml
from conftest import ROOT

GOOD = "# Results\n\nAccuracy is 0.56<!-- claim: run -->.\n"
FAULTS = {
    "digit": ("docs/index.md", GOOD.replace("0.56", "0.57"), "0.57"),
    "count": ("reports/run.json", b.changed(b.judged(), "score.correct", 57), '"correct"'),
    "gate": ("reports/run.json", b.changed(b.judged(), "gate.status", "passed"), '"passed"'),
    "wording": ("docs/more.md", "<!-- evidence: adapted -->\n\nThis is release-grade.\n", "release-grade"),
}


@pytest.fixture
def ws(ws):
    ws.reports(run=b.judged(), adapted=b.locomo_envelope())
    ws.write("docs/index.md", GOOD)
    ws.write("mkdocs.yml", "site_name: Test\nsite_dir: build/site\nplugins: [cortex-reports]\n")
    return ws


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_everywhere_at_its_line_and_leaves_the_last_site(ws, fault):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    ws.write(".pre-commit-config.yaml", {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]})
    commands = [("cortex-reports", "check"), ("mkdocs", "build"), ("cortex-reports", "build"), ("pre-commit", "run")]
    home = {"PRE_COMMIT_HOME": str(ws.root.parent / "cache")}
    ws.commit()
    assert [ws.process(*command, **home).code for command in commands] == [0] * 4
    name, content, at = FAULTS[fault]
    ws.write(name, content)
    ws.git("add", name)
    for command in commands:
        outcome = ws.process(*command, **home)
        assert outcome.code == 1
        assert f"{name}:{ws.line_of(name, at)}:" in outcome.out + outcome.err
    assert "0.56" in ws.read("build/site/index.html")


def test_this_project_passes_its_own_strict_check(ws, monkeypatch):
    monkeypatch.chdir(ROOT)
    outcome = ws.run("check", "--strict")
    assert outcome.code == 0, outcome.out


def test_a_check_of_native_reports_loads_no_heavy_package(ws):
    ws.configure('product = "Acme"')
    imported = ws.process("cortex-reports", "check", PYTHONPROFILEIMPORTTIME="1").err.split()
    assert "markdown_it" in imported
    assert {"numpy", "jinja2", "jsonschema", "jsonschema_rs", "mkdocs", "rich"}.isdisjoint(imported)


def test_the_pages_that_mkdocs_publishes_are_checked_wherever_they_are(ws):
    ws.write("mkdocs.yml", "site_name: Test\ndocs_dir: 'pages'\nsite_dir: build/site\nplugins: [cortex-reports]\n")
    ws.write("pages/index.md", GOOD.replace("0.56", "0.99"))
    assert ws.errors() == ["stale-number"]
    ws.configure('docs = ["docs"]')
    outcome = ws.process("mkdocs", "build")
    assert "not checked: pages/index.md" in outcome.err
    assert 'class="cr-source"' not in ws.read("build/site/index.html")


def test_init_leaves_out_the_built_site(ws):
    ws.run("build")
    ws.run("init")
    assert "build/" not in ws.read("cortex-reports.toml")
