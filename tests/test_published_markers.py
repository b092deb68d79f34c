"""No page is published with a marker that was not checked."""

from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

SETTINGS = "site_name: Test\nplugins: [cortex-reports]\nmarkdown_extensions: [pymdownx.snippets, tables]\n"
TRUE = "Accuracy is 70%<!-- claim: run#accuracy -->.\n"
FALSE = TRUE.replace("70", "99")


@pytest.fixture
def ws(ws):
    ws.reports(run={"accuracy": 0.7})
    ws.write("mkdocs.yml", SETTINGS)
    ws.write("docs/index.md", TRUE)
    return ws


def assert_is_refused(ws, caplog, says, *arguments):
    outcome = ws.run("build", *arguments)
    assert outcome.code == 1
    assert says in caplog.text, outcome.out
    assert not (ws.root / "build/site").exists()


@pytest.mark.parametrize(
    ("setting", "page"),
    [
        ("INHERIT: conf/first.yml", "pages/a.md"),
        ("docs_dir: !ENV [NOT_SET_ANYWHERE, pages]", "pages/a.md"),
        ("docs_dir: !ENV PAGES", "chosen/a.md"),
        ("INHERIT: conf/first.yml\ndocs_dir: !ENV [NOT_SET_ANYWHERE, PAGES, pages]", "chosen/a.markdown"),
        ("INHERIT: mkdocs.yml", "docs/a.markdown"),
    ],
)
def test_check_finds_the_pages_where_mkdocs_does(ws, monkeypatch, setting, page):
    monkeypatch.setenv("PAGES", "chosen")
    ws.write("conf/first.yml", "INHERIT: second.yml\nslugify: !!python/name:no.such.name")
    ws.write("conf/second.yml", "docs_dir: pages")
    ws.write("mkdocs.yml", SETTINGS + setting)
    ws.write(page, FALSE)
    assert [(finding["rule"], finding["path"]) for finding in ws.findings()] == [("stale-number", page)]


def test_an_included_claim_is_checked(ws, caplog):
    ws.write("docs/index.md", f'{TRUE}\n--8<-- "parts/a.inc"\n')
    ws.write("parts/a.inc", FALSE)
    assert_is_refused(ws, caplog, "docs/index.md:1:1: error[stale-number] in text that the site adds")
    with pytest.raises(Abort):
        build(load_config(site_dir="out"))
    assert not list(ws.root.glob("out/**/*.html"))
    ws.write("parts/a.inc", TRUE)
    assert ws.run("build", "--strict").code == 0


def test_an_included_block_is_checked_beside_the_pages_own(ws, caplog):
    ws.reports(run={"accuracy": 0.7, "recall": 0.5})
    ws.write("docs/index.md", "<!-- render: results of=run -->\n<!-- /render -->\n")
    ws.run("render")
    block = ws.read("docs/index.md")
    ws.write("docs/index.md", f'{block}\n--8<-- "parts/a.inc"\n')
    ws.write("parts/a.inc", block.replace("0.5", "0.9").replace("50", "90"))
    assert_is_refused(ws, caplog, "error[stale-block]")
    ws.write("parts/a.inc", block)
    assert ws.run("build", "--strict").code == 0


def test_a_checked_doc_and_an_example_may_be_included(ws):
    ws.write("README.md", TRUE.replace("Accuracy", "Our accuracy"))
    ws.write("parts/a.inc", FALSE)
    ws.write("docs/index.md", '--8<-- "README.md"\n\n```\n--8<-- "parts/a.inc"\n```\n')
    assert ws.run("build", "--strict").code == 0


@pytest.mark.parametrize("priority", [100, -100])
def test_a_claim_that_another_plugin_adds_is_checked(ws, caplog, priority):
    hook = f"on_page_markdown = event_priority({priority})(lambda text, **_: text + {FALSE!r})"
    ws.write("hook.py", f"from mkdocs.plugins import event_priority\n{hook}")
    ws.write("mkdocs.yml", SETTINGS + "hooks: [hook.py]")
    assert_is_refused(ws, caplog, "error[stale-number]")


def test_a_build_of_some_paths_still_checks_what_it_publishes(ws, caplog):
    ws.write("docs/index.md", FALSE)
    assert_is_refused(ws, caplog, "error[stale-number]", "reports")


@pytest.mark.parametrize("name", ["old.md", "old.html"])
def test_an_excluded_doc_with_a_marker_is_not_published_by_a_strict_build(ws, caplog, name):
    ws.write(f"docs/{name}", FALSE)
    ws.configure(f'docs = ["!docs/{name}"]')
    assert_is_refused(ws, caplog, f"docs/{name}:1:16: warning[unread-doc]", "--strict")
    ws.write("mkdocs.yml", SETTINGS + f"exclude_docs: {name}")
    assert ws.run("build", "--strict").code == 0


class Server:
    def __init__(self):
        self.watched = []

    def watch(self, path):
        self.watched.append(Path(path).relative_to(Path.cwd()).as_posix())


def test_serve_watches_all_that_the_verdict_rests_on(ws):
    ws.configure('lexicons = ["words.toml"]\ntemplates = "blocks"')
    ws.write("words.toml", "# No words yet.")
    ws.write("blocks/card.md.j2", "")
    config = load_config(site_dir="out")
    server = Server()
    config.plugins.on_startup(command="serve", dirty=False)
    try:
        build(config)
        config.plugins.on_serve(server, config=config, builder=None)
        assert server.watched == ["blocks", "cortex-reports.toml", "docs", "reports", "words.toml"]
        ws.write("later/new.json", {"accuracy": 0.1})
        ws.write("docs/index.md", TRUE.replace("run#", "later/new.json#"))
        with pytest.raises(Abort):
            build(load_config(site_dir="out"))
        assert server.watched[5:] == ["later"]
    finally:
        config.plugins.on_shutdown()
