"""What templates are given is a released interface, so it is listed in the manual and nothing else is reachable."""

import re

import builders as b
import pytest
from conftest import ROOT

from cortex_reports.blocks.environment import Templates
from cortex_reports.blocks.figures import Figures
from cortex_reports.blocks.offered import ATTRIBUTES, VIEWS
from cortex_reports.model.run import Measurement
from cortex_reports.project.project import Project


def manual_table(header):
    """Each row of a table in the manual, as the names in its two cells."""
    text = (ROOT / "site/manual/markers.md").read_text(encoding="utf-8")
    table = text.split(f"| {header} |")[1].split("\n\n")[0]
    rows = [line.split("|")[1:3] for line in table.splitlines()[2:]]
    return [[re.findall(r"`(\w+)`", cell) for cell in row] for row in rows]


def rendered(ws, template, arguments="of=new"):
    ws.reports(old=b.judged(26), new=b.judged(56))
    ws.configure('templates = "mine"\n')
    ws.write("mine/card.md.j2", template)
    ws.write("README.md", f"<!-- render: card {arguments} -->\n<!-- /render -->\n")
    return ws.run("render")


def test_the_manual_lists_exactly_the_globals_and_filters(ws):
    templates = Templates(Project(), "en")
    listed = {name for names, _ in manual_table("Every template is given") for name in names}
    assert listed == {*templates.globals(), *templates.filters()}


def test_the_manual_lists_exactly_the_attributes():
    offered = {kind.__name__: names.split() for kind, names in ATTRIBUTES.items()}
    assert {kind: names for (kind,), names in manual_table("Of")} == {"views": list(VIEWS), **offered}


@pytest.mark.parametrize("kind", ATTRIBUTES)
def test_each_offered_attribute_exists(kind):
    assert set(ATTRIBUTES[kind].split()) - {*dir(kind), *kind.__annotations__} == set()


def test_a_block_is_given_each_name_in_the_manual(ws):
    names = [name for names, _ in manual_table("A block is given") for name in names]
    template = "".join(f"{{{{ {name} is defined }}}} " for name in names)
    assert rendered(ws, template, "before=old of=new").code == 0
    assert ws.read("README.md").count("True") == len(names) == 8


@pytest.mark.parametrize(
    "expression",
    ["run._asdict", "assess(run).repeats", "assess(run)['repeats']", "fmt.__class__", "views.Phrase"],
)
def test_what_is_not_offered_is_refused_with_its_place(ws, expression):
    outcome = rendered(ws, f"\n{{{{ {expression} }}}}")
    assert outcome.code == 2
    assert "card.md.j2:2" in outcome.err


def test_a_template_may_read_what_a_program_can(ws):
    template = "{{ run.recorded_at is defined }} {{ run.rankings | length }} {{ run.measurements[0].pointer }}"
    assert rendered(ws, template).code == 0
    assert "True 0 score, after" in ws.read("README.md")


def test_a_block_of_ones_own_may_have_its_own_use_for_system(ws):
    assert rendered(ws, "{{ options.system }}: {{ run.name }}", "of=new system=Linux").code == 0
    assert "Linux: new" in ws.read("README.md")


@pytest.mark.parametrize(
    ("language", "expected"),
    [("en", ["1,234.5", "12.5%", "[10.0, 15.0]"]), ("es", ["1\u202f234,5", "12,5\u00a0%", "[10,0; 15,0]"])],
)
def test_numbers_follow_the_languages_messages_file(language, expected):
    fmt = Figures(language)
    score = Measurement("accuracy", "overall", 12.5, "%")
    assert [fmt.number(1234.5, 1), fmt.value(score), fmt.interval((10, 15), score)] == expected
