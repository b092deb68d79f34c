"""Nothing is lost to a write. Each race is staged by acting from inside a step of the command."""

import os
import sys
import textwrap
from importlib import import_module

import builders as b
import pytest

import cortex_reports
from cortex_reports.website.folder import replacing

STALE = "It is 57%<!-- claim: run -->.\n\nLOCOMO accuracy is 56%.\n"
RUN = ("run", "reports/corpus.json", "--profile", "bm25", "--out", "out/run.json")
FIXTURES = '[[fixtures]]\ndataset = "reports/corpus.json"\nprofiles = "bm25"\nout = "out"'


@pytest.fixture
def project(ws):
    ws.reports(run=b.judged(), corpus=b.corpus())
    ws.write("README.md", STALE)
    ws.write("docs/more.md", STALE)
    return ws


@pytest.fixture
def before_step(monkeypatch):
    """Does something once, just before a function is first called."""

    def arrange(step, action):
        module, _, name = step.rpartition(".")
        original = getattr(import_module(module), name)

        def interrupted(*arguments, **options):
            monkeypatch.setattr(step, original)
            action()
            return original(*arguments, **options)

        monkeypatch.setattr(step, interrupted)

    return arrange


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("command", [["render"], ["bind", "--write"]])
def test_a_doc_saved_while_the_drafts_are_written_is_kept(project, before_step, command):
    before_step("os.fsync", lambda: project.write("README.md", "A new paragraph."))
    outcome = project.run(*command)
    assert outcome.code == 2
    assert outcome.err.splitlines() == [
        "error: README.md: cannot be written (it has changed since it was read); it was left as it was",
        "error: not written either: docs/more.md",
    ]
    assert (project.read("README.md"), project.read("docs/more.md")) == ("A new paragraph.", STALE)
    assert not list(project.root.rglob("*.tmp"))


def test_a_refusal_part_of_the_way_names_what_was_written(project, before_step):
    before_step("os.fsync", lambda: project.write("docs/more.md", "A new paragraph."))
    assert project.run("render").err.splitlines()[1:] == ["error: written: README.md"]
    assert project.read("README.md") == STALE.replace("57", "56")
    assert project.read("docs/more.md") == "A new paragraph."


@pytest.mark.parametrize("command", [["render"], ["bind", "--write"]])
def test_one_read_only_doc_stops_every_write(project, command):
    (project.root / "docs/more.md").chmod(0o444)
    outcome = project.run(*command)
    assert outcome.code == 2
    assert "docs/more.md: cannot be written (it is read-only)" in outcome.err
    assert project.read("README.md") == project.read("docs/more.md") == STALE


def test_a_change_kept_for_later_sees_an_edit_of_the_same_size_and_time(project):
    change = cortex_reports.render("README.md", write=False).changes[0]
    status = (project.root / "README.md").stat()
    edited = project.write("README.md", STALE.replace("It", "He"))
    os.utime(edited, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(cortex_reports.UsageError, match="has changed"):
        change.write(project.root)
    assert project.read("README.md").startswith("He is 57%")


def test_a_removed_doc_is_not_brought_back(project):
    change = cortex_reports.render("README.md", write=False).changes[0]
    (project.root / "README.md").unlink()
    with pytest.raises(cortex_reports.UsageError, match="was removed"):
        change.write(project.root)
    assert not (project.root / "README.md").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_no_encoding_is_taken_for_a_change(project, encoding):
    text = STALE.replace("\n", "\r\n") + "Café"
    doc = project.write("README.md", text.encode(encoding))
    assert project.run("render").code == 0
    assert doc.read_bytes() == text.replace("57", "56").encode(encoding)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_doc_keeps_its_owner(project):
    doc = project.root / "README.md"
    os.chown(doc, 1234, 5678)
    assert project.run("render").code == 0
    assert (doc.stat().st_uid, doc.stat().st_gid) == (1234, 5678)


def test_init_keeps_a_configuration_that_appears_while_it_looks(project, before_step):
    before_step("os.fsync", lambda: project.configure('product = "mine"'))
    assert project.run("init").code == 2
    assert project.read("cortex-reports.toml") == 'product = "mine"'


def test_a_run_and_a_file_saved_in_its_place_are_both_kept(project, before_step):
    before_step("cortex_reports.harness.running.execute", lambda: project.write("out/run.json", "mine"))
    outcome = project.run(*RUN)
    (spare,) = (project.root / "out").glob("run-*.json")
    assert (outcome.code, project.read("out/run.json")) == (2, "mine")
    assert f"written to out/{spare.name} instead" in outcome.err
    assert cortex_reports.load(spare).measurements


def test_a_run_does_not_start_if_its_file_is_read_only(project, before_step):
    project.write("out/run.json", "mine").chmod(0o444)
    before_step("cortex_reports.harness.running.execute", lambda: pytest.fail("the run started"))
    assert "it is read-only" in project.run(*RUN).err
    assert project.read("out/run.json") == "mine"


def test_a_run_does_not_replace_a_pipe(project):
    (project.root / "out").mkdir()
    os.mkfifo(project.root / "out/run.json")
    assert "not a regular file" in project.run(*RUN).err
    assert (project.root / "out/run.json").is_fifo()


def test_fixtures_are_written_as_a_pair_or_not_at_all(project, before_step):
    project.configure(FIXTURES)
    before_step("cortex_reports.harness.fixtures.as_json", lambda: project.write("out/bm25-run-2.json", "mine"))
    assert "not written either: out/bm25-run-1.json" in project.run("fixtures").err
    assert names_in(project.root / "out") == ["bm25-run-2.json"]
    assert project.read("out/bm25-run-2.json") == "mine"


def test_a_second_build_refuses_and_leaves_the_first_whole(project):
    out = project.root / "build/site"
    with replacing(out) as folder:
        (folder / "index.html").write_text("first")
        second = project.process("cortex-reports", "build", "reports")
    assert second.code == 2
    assert "another build is writing" in second.err
    assert project.read("build/site/index.html") == "first"
    assert names_in(out.parent) == ["site"]


def test_a_lock_on_a_file_that_its_last_holder_removed_does_not_count(ws, before_step):
    lock = ws.root / ".site.cortex-reports-site-lock"

    def pass_the_lock_on():
        lock.unlink()
        lock.touch()

    before_step("fcntl.flock", pass_the_lock_on)
    with pytest.raises(cortex_reports.UsageError, match="another build"), replacing(ws.root / "site"):
        pass
    assert lock.exists()


def test_a_killed_build_is_cleared_up_beside_a_live_one(ws):
    with replacing(ws.root / "site") as folder:
        (folder / "index.html").write_text("last")
    script = """
        import os, pathlib
        from cortex_reports.website.folder import replacing
        with replacing(pathlib.Path("site")) as folder:
            (folder / "half.html").touch()
            os._exit(9)
    """
    assert ws.process(sys.executable, "-c", textwrap.dedent(script)).code == 9
    assert ws.read("site/index.html") == "last"

    with replacing(ws.root / "other") as live:
        (live / "index.html").write_text("live")
        with replacing(ws.root / "site") as folder:
            assert names_in(folder) == []
    assert ws.read("other/index.html") == "live"
    assert names_in(ws.root) == ["other", "site"]


def test_a_folder_that_appears_during_a_build_is_kept(ws):
    with pytest.raises(cortex_reports.UsageError, match="did not make"), replacing(ws.root / "site"):
        ws.write("site/notes.txt", "mine")
    assert ws.read("site/notes.txt") == "mine"


def test_a_read_only_site_is_not_replaced(ws):
    with replacing(ws.root / "site") as folder:
        (folder / "index.html").write_text("last")
    (ws.root / "site").chmod(0o555)
    with pytest.raises(cortex_reports.UsageError, match="read-only"), replacing(ws.root / "site"):
        pass
    assert ws.read("site/index.html") == "last"
