"""Bad input gives a finding with its place: never a traceback, a hang or a lost file."""

import errno
import json
import os
import signal
import sys
import textwrap

import builders as b
import pytest
import tool_files
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cortex_reports.files.source import walk
from cortex_reports.model import limits

GOOD = json.dumps(b.judged(), indent=2)
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
BAD_FILES = {
    "truncated": ("a.json", GOOD[:200], "unreadable", "ends too early"),
    "empty": ("a.json", "", "unreadable", "empty"),
    "binary": ("a.json", bytes(range(256)), "unreadable", "binary"),
    "trailing comma": ("a.json", '{"a": 1,}', "unreadable", "a comma stands"),
    "repeated key": ("a.json", '{"a": 1, "a": 2}', "unreadable", "appears twice"),
    "repeated YAML key": ("a.yaml", "a: 1\na: 2", "unreadable", "appears twice"),
    "repeated column": ("a.csv", "a,a\n1,2", "unreadable", "appears twice"),
    "deep": ("a.json", "[" * 101 + "]" * 101, "unreadable", "nested"),
    "very deep": ("a.json", "[" * 200_000, "unreadable", "nested"),
    "deep YAML": ("a.yaml", "[" * 5000 + "]" * 5000, "unreadable", "nest"),
    "deep TOML": ("a.toml", "a = " + "[" * 5000 + "]" * 5000, "unreadable", "nested"),
    "aliases": ("a.yaml", LAUGHS, "unreadable", "aliases"),
    "alias cycle": ("a.yaml", "&a [*a]", "unreadable", "aliases"),
    "huge integer": ("a.json", '{"a": ' + "9" * 9000 + "}", "unreadable", "digits"),
    "NaN": ("a.json", GOOD.replace('"after": 0.56', '"after": NaN', 1), "schema", "score.after"),
    "1e999": ("a.json", GOOD.replace('"after": 0.56', '"after": 1e999', 1), "schema", "score.after"),
    "NaN where null may be": (
        "a.json",
        GOOD.replace('"min_delta": 0', '"min_delta": 0, "before": NaN'),
        "schema",
        "finite",
    ),
    "wrong type": ("a.json", json.dumps(b.judged() | {"score": []}), "schema", "expected type"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_is_a_finding_and_the_rest_is_checked(ws, case):
    name, content, rule, says = BAD_FILES[case]
    ws.reports(good=b.judged())
    ws.write(f"reports/{name}", content)
    findings = ws.findings("57%<!-- claim: good -->")
    assert [finding["rule"] for finding in findings] == ["stale-number", rule]
    assert says in findings[1]["message"]


def test_a_file_past_the_limit_is_refused_unread(ws):
    os.truncate(ws.write("reports/a.json", "{}"), limits.FILE_BYTES + 1)
    assert "the limit is 256 MiB" in ws.findings()[0]["message"]


@pytest.mark.parametrize(
    ("doc", "rule"),
    [
        ("<!-- render: results of=run -->\n\ntext", "bad-marker"),
        ("<!-- render: results of=run -->\n<!-- render: notice of=run -->\n<!-- /render -->", "bad-marker"),
        ("<!-- /render -->", "bad-marker"),
        ("1<!-- claim: " + "n(" * 40 + "run" + ")" * 40 + " -->", "bad-marker"),
        ("1<!-- claim: " + "x" * 3000 + " -->", "bad-marker"),
        ("1<!-- claim: " + "x" * 1000 + " -->", "unknown-reference"),
        ("1<!-- claim: ../secret.json#a -->", "unknown-reference"),
        ("1<!-- claim: /etc/hostname#a -->", "unknown-reference"),
        ("1<!-- claim: out/secret.json#a -->", "unknown-reference"),
        ("1<!-- claim: sum(*/secret.json#a) -->", "unknown-reference"),
        ("1<!-- claim: loop/a.json#a -->", "unknown-reference"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_marker_is_a_finding_and_render_leaves_it(ws, doc, rule):
    ws.reports(run=b.judged())
    (ws.root.parent / "secret.json").write_text('{"a": 1}')
    (ws.root / "out").symlink_to(ws.root.parent)
    (ws.root / "loop").symlink_to("loop")
    assert rule in ws.errors(doc)
    assert ws.run("render").code == 1
    assert ws.read("README.md").startswith(doc[:30])


def test_links_that_loop_or_leave_the_root(ws):
    ws.reports(run=b.judged())
    (ws.root.parent / "secret.json").write_text("private words")
    for name, target in {"again": ".", "self.json": "self.json", "out.json": "../../secret.json"}.items():
        (ws.root / "reports" / name).symlink_to(target)
    os.mkfifo(ws.root / "reports/pipe.json")
    assert [(f["path"], f["rule"]) for f in ws.findings()] == [
        (f"reports/{n}.json", "unreadable") for n in ("out", "pipe", "self")
    ]
    assert "private" not in ws.run("check").out


SAMPLES = [
    b.judged(before=0.5), b.evidence(total=2), b.legacy(), b.published(), b.gates(), b.dmr_envelope(),
    tool_files.zep(), tool_files.lm_eval(), tool_files.mteb(), tool_files.inspect(), tool_files.hyperfine(),
    tool_files.pytest_benchmark(),
    {"accuracy": 0.5, "by": {"a": {"correct": 1, "total": 2}, "b": {"correct": 2, "total": 4}}},
]  # fmt: skip
ODD_VALUES = [None, True, -1, 0, 1e308, 10**400, 1e-320, float("nan"), "", "x", "\ud800", [], [[]], {}, {"a": {}}, ...]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_value_anywhere_gives_an_answer(ws, data):
    sample = json.loads(json.dumps(data.draw(st.sampled_from(SAMPLES))))
    ws.reports(before=sample)
    pointer = data.draw(st.sampled_from([pointer for pointer, _ in walk(sample)]))
    *steps, last = pointer[: data.draw(st.integers(1, len(pointer)))]
    parent = sample
    for step in steps:
        parent = parent[step]
    parent[last] = data.draw(st.sampled_from(ODD_VALUES))
    if parent[last] is ...:
        del parent[last]
    ws.reports(run=sample)
    ws.write(
        "README.md", "Accuracy 50%<!-- claim: run -->, or 75%.\n\n<!-- render: results of=run -->\n<!-- /render -->\n"
    )
    for command in (["check"], ["show", "run"], ["compare", "before", "run"], ["bind"], ["render", "--diff"]):
        outcome = ws.run(*command)
        assert outcome.code in (0, 1, 2)
        assert ".j2" not in outcome.err


WRITERS = {
    "render": ["render"],
    "bind": ["bind", "--write"],
    "fixtures": ["fixtures"],
    "build": ["build", "reports"],
}


def files_in(root):
    return {
        file: file.read_bytes()
        for file in root.rglob("*")
        if file.is_file() and "/." not in str(file.relative_to(root.parent))
    }


@pytest.fixture
def with_work_to_do(ws):
    """Each writing command has run before, or has something to replace."""
    ws.reports(run=b.judged(), corpus=b.corpus())
    ws.configure('[[fixtures]]\ndataset = "reports/corpus.json"\nprofiles = "bm25"\nout = "out"')
    ws.write("out/bm25-run-1.json", b.evidence())
    ws.write("build/site/index.html", "the last good site")
    ws.write("build/site/.cortex-reports-site", "index.html\n")
    ws.write("README.md", "LOCOMO accuracy is 56%.\n\nIt is 57%<!-- claim: run -->.")
    return ws


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("fault", ["full disk", "kill"])
def test_a_fault_while_writing_loses_nothing(with_work_to_do, command, fault):
    """The system refuses to let a file pass 40 bytes, with an error or with a fatal signal."""
    ws, before = with_work_to_do, files_in(with_work_to_do.root)
    script = f"""
        import resource, signal
        from cortex_reports.cli import main
        signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if fault == "kill" else "SIG_IGN"})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))
        main()
    """
    outcome = ws.process(sys.executable, "-B", "-c", textwrap.dedent(script), *WRITERS[command])
    if fault == "kill":
        assert outcome.code == -signal.SIGXFSZ, outcome
    else:
        assert (outcome.code, "Traceback" in outcome.err) == (2, False), outcome
        assert os.strerror(errno.EFBIG) in outcome.err
    assert files_in(ws.root) == before
    assert ws.run(*WRITERS[command]).code == 0
    assert files_in(ws.root) != before


def test_a_kill_between_two_renames_leaves_the_old_site_to_be_found(with_work_to_do):
    ws = with_work_to_do
    ws.write("build/site/CNAME", "example.com")
    script = """
        import os, pathlib
        from cortex_reports.cli import main
        rename = pathlib.Path.rename
        pathlib.Path.rename = lambda self, target: (rename(self, target), os._exit(9))
        main()
    """
    assert ws.process(sys.executable, "-c", textwrap.dedent(script), "build", "reports").code == 9
    assert ws.run("build", "reports").code == 0
    assert ws.read("build/site/CNAME") == "example.com"
    assert [path.name for path in (ws.root / "build").iterdir()] == ["site"]


@pytest.mark.parametrize("out", ["mine", ".", "reports", "mine/notes.txt"])
def test_build_never_empties_a_folder_that_it_did_not_make(ws, out):
    ws.reports(run=b.judged())
    ws.write("mine/notes.txt", "keep")
    before = files_in(ws.root)
    assert ws.run("build", "--out", out).code == 2
    assert files_in(ws.root) == before
