"""A program written against a release keeps working, and what it stored opens whole.

Only the command line and public names are used here, so these tests hold however the package is arranged.
"""

import dataclasses
import inspect
import json
import re
import shutil
import sys
from pathlib import Path

import pytest

import cortex_reports
from cortex_reports.engine import model

RELEASE = Path(__file__).parent / "released" / "30ec418"


def expected(name):
    return json.loads((RELEASE / "expected" / f"{name}.json").read_text(encoding="utf-8"))


def copy(folder, target):
    shutil.copytree(RELEASE / folder, target, dirs_exist_ok=True)


@pytest.fixture
def stored(ws):
    copy("project", ws.root)
    return ws


def assert_holds(actual, released, at="$"):
    """Equal, but for keys that were added since."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert key in actual, f"{at}.{key} is gone"
            assert_holds(actual[key], value, f"{at}.{key}")
    elif isinstance(released, list):
        assert len(actual) == len(released), f"{at} is {actual}, and was {released}"
        for index, value in enumerate(released):
            assert_holds(actual[index], value, f"{at}[{index}]")
    else:
        assert actual == (pytest.approx(released) if isinstance(released, float) else released), at


def key_paths(record, at="$"):
    if isinstance(record, dict):
        return {path for key, value in record.items() for path in (f"{at}.{key}", *key_paths(value, f"{at}.{key}"))}
    if isinstance(record, list):
        return {path for value in record for path in key_paths(value, f"{at}[]")}
    return set()


def places(findings):
    return sorted("{path}:{line}:{column} {severity} {rule}".format(**finding) for finding in findings)


def verdict(ws, *paths):
    """What `check` says, without its prose."""
    outcome = ws.run("check", *paths, "--format", "json")
    assert outcome.code != 2, outcome.err
    listed = {key: places(outcome.json[key]) for key in ("findings", "waived", "unchecked")}
    return {"code": outcome.code, "summary": outcome.json["summary"], **listed}


def edit(ws, name, old, new):
    assert old in ws.read(name)
    ws.write(name, ws.read(name).replace(old, new, 1))


def docs_of(ws):
    return {file: file.read_bytes() for file in ws.root.rglob("*.md")}


def test_the_stored_project_passes_with_the_released_findings(stored):
    found = verdict(stored)
    assert_holds(found, expected("check")["project"])
    assert found["code"] == 0
    assert not [finding for finding in found["findings"] if "stale-block" in finding]


def test_the_pyproject_form_passes_with_its_overridden_block(ws):
    copy("pyproject-form", ws.root)
    assert_holds(verdict(ws), expected("check")["pyproject-form"])


def test_render_changes_no_stored_doc(stored):
    before = docs_of(stored)
    assert stored.run("render").code == 0
    changed = {path.name for path, content in docs_of(stored).items() if content != before[path]}
    # These list the rules, of which each release has more.
    assert changed <= {"rules.md", "reglas.md"}


@pytest.mark.parametrize(
    ("doc", "old", "new", "rule"),
    [
        ("docs/claims.md", "75%", "76%", "stale-number"),
        ("docs/claims.es.md", "0,625", "0,635", "stale-number"),
        ("docs/blocks.md", "| 70", "| 71", "stale-block"),
        ("docs/blocks.es.md", "| 70", "| 71", "stale-block"),
    ],
)
def test_a_changed_figure_fails_until_render_restores_it(stored, doc, old, new, rule):
    released = stored.read(doc)
    edit(stored, doc, old, new)
    outcome = stored.run("check", doc, "--format", "json")
    assert outcome.code == 1
    assert [finding["rule"] for finding in outcome.json["findings"] if finding["severity"] == "error"] == [rule]
    assert stored.run("render", doc).code == 0
    assert stored.read(doc) == released


def test_copies_of_the_released_blocks_render_the_same(stored):
    """With today's parts, which they include by name."""
    copy("copied-templates/blocks", stored.root / "templates")
    assert_holds(verdict(stored), expected("check")["project"])
    edit(stored, "templates/protocol.md.j2", "Field", "Changed")
    assert stored.run("check", "docs/blocks.md").code == 1


def test_copies_of_the_released_parts_render_the_same(stored):
    copy("copied-templates/blocks", stored.root / "templates")
    copy("copied-templates/parts", stored.root / "templates/parts")
    assert_holds(verdict(stored), expected("check")["project"])
    for command, markdown in expected("markdown").items():
        assert stored.run(*command.split()).out == markdown


def test_the_lexicon_catches_and_spares_the_same_sentences(stored):
    assert_holds(verdict(stored, "docs/drafts/wording.md"), expected("check")["wording"])


def test_each_artifact_gives_the_released_measurements(stored):
    for name, released in expected("show").items():
        if not released["measurements"]:
            # The release inferred nothing from plain data.
            del released["measurements"]
        assert_holds(stored.show(name), released, name)


def test_comparisons_and_gates_give_the_released_answers(stored):
    for command, released in expected("answers").items():
        outcome = stored.run(*command.split())
        assert_holds({"code": outcome.code, "json": outcome.json}, released, command)


def test_no_json_key_is_dropped(stored):
    for command, released in expected("keys").items():
        assert set(released) - key_paths(stored.run(*command.split()).json) == set(), command


def usage(ws, command):
    """A command's arguments, and each flag with its choices."""
    text = ws.run(command, "--help").out
    flags = re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)(?: \[([\w|]+)\])?", text)
    choices = [f"{flag}={choice}" for flag, listed in flags for choice in listed.split("|") if choice]
    arguments = text.splitlines()[0].partition("[OPTIONS]")[2].split()
    return {"arguments": arguments, "flags": [flag for flag, _ in flags] + choices}


def test_each_command_keeps_its_arguments_and_flags(ws):
    for command, released in expected("commands").items():
        found = usage(ws, command)
        assert found["arguments"][: len(released["arguments"])] == released["arguments"], command
        assert set(released["flags"]) - set(found["flags"]) == set(), command


def severities(ws):
    return dict(line.split() for line in ws.run("explain").out.splitlines())


def test_each_rule_keeps_its_id_and_default_severity(ws):
    assert_holds(severities(ws), expected("rules"))


def test_the_stored_script_sees_the_same(stored):
    outcome = stored.process(sys.executable, "script.py")
    assert outcome.code == 0, outcome.err
    assert_holds(outcome.json, expected("script"))


def public_objects():
    """What is exported, and the classes of the values that it hands out."""
    result = cortex_reports.check("docs/claims.md")
    comparison = cortex_reports.compare("base", "first")
    publication = cortex_reports.load("vendor").publication
    values = {
        "CheckResult.summary": result.summary,
        "CheckResult.unchecked[]": result.unchecked[0],
        "Comparison.differences[]": comparison.differences[0],
        "Comparison.rows[]": comparison.rows[0],
        "Comparison.rows[].estimate": comparison.rows[0].estimate,
        "RenderResult.changes[]": cortex_reports.render("docs/drafts/stale.md", write=False).changes[0],
        "Run.rankings[]": comparison.after.rankings[0],
        "Run.publication": publication,
        "Run.publication.figures[]": publication.figures[0],
        "Run.publication.statements[]": publication.statements[0],
    }
    exported = {name: getattr(cortex_reports, name) for name in cortex_reports.__all__}
    engine = {f"engine.model.{name}": getattr(model, name) for name in ("Document", "Filters", "Query", "Hit")}
    return exported | engine | {name: type(value) for name, value in values.items()}


def parameters(function):
    """In order, each with its kind, and its default if that is a literal."""

    def described(parameter):
        default = parameter.default
        is_literal = default is None or type(default) in (bool, int, float, str, tuple)
        shown = "" if default is parameter.empty else f"={default!r}" if is_literal else "=..."
        return f"{parameter.name}{shown} {parameter.kind.name.lower()}"

    return list(map(described, inspect.signature(function).parameters.values()))


def shape(thing):
    if inspect.isfunction(thing):
        return {"calls": {"": parameters(thing)}, "members": {}}
    if issubclass(thing, Exception):
        return {"calls": {}, "members": {}}
    members = {name: member for name, member in inspect.getmembers(thing) if not name.startswith("_")}
    methods = {name: parameters(member) for name, member in members.items() if inspect.isfunction(member)}
    return {
        "calls": {"": parameters(thing), **methods},
        "members": {name: "method" if name in methods else "attribute" for name in members},
        "is_tuple": issubclass(thing, tuple),
        "is_dataclass": dataclasses.is_dataclass(thing),
    }


def test_functions_and_classes_keep_their_shape(stored):
    objects = public_objects()
    for name, released in expected("api").items():
        found = shape(objects[name])
        calls = released.pop("calls")
        assert_holds(found, released, name)
        for method, old in calls.items():
            new = found["calls"][method]
            assert new[: len(old)] == old, f"{name} {method}"
            assert all("=" in added or " var_" in added for added in new[len(old) :]), f"{name} {method}"


def test_the_stored_profiles_and_retrievers_repeat_their_runs(stored):
    outcome = stored.process(sys.executable, "-m", "cortex_reports", "fixtures", "--check")
    assert outcome.code == 0, outcome.out + outcome.err


def addresses(ws):
    """Every page and raw file of a built site. The theme's own files are not ours to promise."""
    outcome = ws.run("build")
    assert outcome.code == 0, outcome.out + outcome.err
    site = ws.root / "build/site"
    files = (file.relative_to(site).as_posix() for file in site.rglob("*") if file.is_file())
    return {file for file in files if file.endswith(("index.html", "cortex-reports.css")) or "/raw/" in file}


def test_a_site_with_its_own_mkdocs_file_keeps_its_addresses(stored):
    copy("copied-templates/parts", stored.root / "templates/parts")
    assert set(expected("site")["project"]) - addresses(stored) == set()


def test_a_site_made_from_artifacts_alone_keeps_its_addresses(ws):
    copy("pyproject-form", ws.root)
    assert set(expected("site")["pyproject-form"]) - addresses(ws) == set()
