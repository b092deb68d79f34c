import io
import os
import pty
import subprocess
import sys
import textwrap
from contextlib import contextmanager, nullcontext, suppress

import builders as b
import pytest

from cortex_reports.model.progress import interrupting, reporting_to, tracked, working
from cortex_reports.output.progress_line import ProgressLine

ERASE = "\r\x1b[K"


class Screen(io.StringIO):
    """A terminal of one line, with a clock that the test moves."""

    def __init__(self):
        super().__init__()
        self.now = 0
        self.line = ProgressLine(self, lambda: self.now)

    @property
    def shown(self):
        return self.getvalue().rpartition(ERASE)[2]

    def after(self, seconds):
        self.now += seconds
        self.line.draw()
        return self.shown


@pytest.fixture
def screen():
    screen = Screen()
    with reporting_to(screen.line):
        yield screen


def test_quick_work_prints_nothing(screen):
    for _ in tracked("abc", "Reading"):
        screen.after(0.3)
    assert screen.getvalue() == ""


def test_slow_work_is_counted_and_then_erased(screen):
    shown = [screen.after(20) for _ in tracked("abcd", "Reading")]
    assert shown[0] == "Reading: 0 of 4 (20 s)"
    assert shown[2] == "Reading: 2 of 4 (1 min 0 s, about 1 min 0 s left)"
    assert screen.after(1) == ""


def test_an_inner_step_is_shown_only_if_it_lasts(screen):
    with working("Checking"):
        screen.after(2)
        with working("Reading"):
            assert screen.after(0.1) == "Checking (2 s)"
            assert screen.after(1) == "Reading (3 s)"


def test_the_line_makes_way_for_a_message_and_for_an_error(screen):
    with suppress(KeyError), working("Building"):
        screen.after(2)
        with interrupting():
            assert screen.shown == ""
        assert screen.after(1) == "Building (3 s)"
        raise KeyError
    assert screen.shown == ""


def test_the_line_never_wraps(screen):
    with working("x" * 200):
        assert len(screen.after(2)) == 79


class Recorder:
    hidden = nullcontext

    def __init__(self):
        self.labels = set()

    @contextmanager
    def showing(self, activity):
        self.labels.add(activity.label)
        yield


@pytest.mark.parametrize(
    ("command", "labels"),
    [
        ("check", {"Reading results", "Reading docs", "Checking docs"}),
        ("render", {"Rendering docs"}),
        ("bind", {"Binding docs"}),
        ("build", {"Building the site"}),
        ("compare run run", {"Reading results", "Comparing"}),
        ("init", {"Looking for results"}),
        ("run reports/corpus.json --profile bm25 --out out.json", {"Indexing", "Searching"}),
    ],
)
def test_each_command_reports_its_work(ws, command, labels):
    ws.reports(run=b.judged(), corpus=b.corpus())
    ws.write("README.md", "It is 56%<!-- claim: run -->.")
    recorder = Recorder()
    with reporting_to(recorder):
        ws.run(*command.split())
    assert labels <= recorder.labels


# The check waits, in the middle of its work, until its standard input is closed.
HELD_CHECK = """
    import sys
    from cortex_reports.checking import check
    from cortex_reports.cli import main
    check.ARTIFACT_RULES += (lambda *_: sys.stdin.read(),)
    main()
"""


def test_a_terminal_shows_progress_during_one_long_step(ws):
    ws.reports(run=b.judged())
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", textwrap.dedent(HELD_CHECK), "check"]
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        printed = b""
        while b"Checking (" not in printed:
            printed += os.read(ours, 1024)
    printed += os.read(ours, 4096)
    os.close(ours)
    assert printed.decode().rpartition(ERASE)[2].startswith("0 errors")


def test_a_pipe_is_given_no_display(ws, monkeypatch):
    ws.reports(run=b.judged())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("cortex_reports.api.showing_progress", lambda _: pytest.fail("a display was made"))
    assert ws.run("check").err == ""
