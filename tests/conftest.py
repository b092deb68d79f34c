import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner
from hypothesis import settings

from cortex_reports.cli import cli

ROOT = Path(__file__).parent.parent
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Workspace:
    """A project in a temporary folder, which is also the current one."""

    def __init__(self, root):
        self.root = root

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2) + "\n"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def reports(self, **contents):
        for name, content in contents.items():
            self.write(f"reports/{name}.json", content)

    def configure(self, text):
        self.write("cortex-reports.toml", text)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        return Outcome(result.exit_code, result.stdout, result.stderr)

    def findings(self, readme=None, severity=None):
        if readme is not None:
            self.write("README.md", readme)
        found = self.run("check", "--format", "json").json["findings"]
        return [finding for finding in found if severity in (None, finding["severity"])]

    def rules(self, readme=None, severity=None):
        return [finding["rule"] for finding in self.findings(readme, severity)]

    def errors(self, readme=None):
        return self.rules(readme, "error")

    def show(self, name):
        return self.run("show", name, "--format", "json").json

    def compare(self, before, after):
        return self.run("compare", before, after, "--format", "json").json

    def process(self, *command, **variables):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = os.environ | {"PATH": path} | variables
        done = subprocess.run(list(map(str, command)), cwd=self.root, env=environment, capture_output=True, text=True)
        return Outcome(done.returncode, done.stdout, done.stderr)

    def git(self, *arguments):
        done = self.process("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments)
        assert done.code == 0, done.err
        return done.out.strip()

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "step")
        return self.git("rev-parse", "HEAD")

    def line_of(self, name, text):
        return next(number for number, line in enumerate(self.read(name).splitlines(), 1) if text in line)


@pytest.fixture
def ws(tmp_path, monkeypatch):
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    # The tests may themselves run in a commit hook.
    monkeypatch.delenv("PRE_COMMIT", raising=False)
    monkeypatch.delenv("GIT_INDEX_FILE", raising=False)
    return Workspace(root)


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("CORTEX_REPORTS_SHARED")
    if not folder:
        pytest.skip("CORTEX_REPORTS_SHARED does not name the folder of real result files")
    return Path(folder)
