"""The block that generates a table from any data file."""

import pytest

LIBS = {
    "elm": {"old_ms": 50, "new_ms": 42.5, "std_ms": 0.5, "hit": 0.812, "version": "1.10"},
    "fir|tree": {"old_ms": 2000, "new_ms": 1320, "std_ms": 12, "hit": None, "version": "2.0.1"},
}


def block(arguments):
    return f"<!-- render: table {arguments} -->\n<!-- /render -->\n"


def rendered(ws, arguments, doc="README.md"):
    ws.write(doc, block(arguments))
    outcome = ws.run("render")
    assert outcome.code == 0, outcome.out
    assert ws.errors() == []
    lines = ws.read(doc).replace("\u00a0", " ").replace("\u202f", " ").splitlines()
    return [line for line in lines if line.startswith("|") and "---" not in line]


def test_columns_are_chosen_computed_and_sorted(ws):
    ws.reports(run={"libs": LIBS})
    columns = (
        "Library=key; Version=.version; Time=.new_ms & .std_ms; Change=rel(.old_ms, .new_ms); "
        "Saved=.old_ms - .new_ms as 0.00 s; Against elm=.new_ms / run#libs.elm.new_ms; Hit=.hit as 0.0%"
    )
    assert rendered(ws, f'of=run#libs.* columns="{columns}" sort=-Time') == [
        "| Library | Version | Time | Change | Saved | Against elm | Hit |",
        "| fir&#124;tree | 2.0.1 | 1,320.0 ms ± 12.0 ms | −34.0% | 0.68 s | 31.06× | — |",
        "| elm | 1.10 | 42.5 ms ± 0.5 ms | −15.0% | 0.01 s | 1.00× | 81.2% |",
    ]


def test_a_new_record_makes_the_block_stale_and_gets_its_row(ws):
    rows = [{"name": "elm", "requests": "512.4", "router": True}, {"name": "fir", "requests": "40.9", "router": False}]
    ws.reports(run=rows)
    rendered(ws, "of=run sort=-requests")
    ws.reports(run=[*rows, {"name": "oak", "requests": "100"}])
    assert ws.errors() == ["stale-block"]
    assert rendered(ws, "of=run sort=-requests") == [
        "| name | requests | router |",
        "| elm | 512.4 | yes |",
        "| oak | 100.0 | — |",
        "| fir | 40.9 | no |",
    ]


def test_files_are_rows_and_spanish_has_its_own_numbers(ws):
    ws.reports(elm={"hit_pct": 81.5}, fir={"hit_pct": 70})
    assert rendered(ws, "of=reports/*.json", "README.es.md") == [
        "| Nombre | hit_pct |",
        "| elm | 81,5 % |",
        "| fir | 70,0 % |",
    ]


def test_the_records_of_the_newest_file_are_found(ws):
    ws.reports(run_1={"libs": {"elm": {"ms": 1}}}, run_2={"host": "a", "libs": {"elm": {"ms": 2}, "fir": {"ms": 3}}})
    assert rendered(ws, "of=newest(reports/*.json)")[1:] == ["| elm | 2 |", "| fir | 3 |"]


@pytest.mark.parametrize(
    ("arguments", "rule"),
    [
        ('columns="A=.absent"', "unknown-reference"),
        ('columns="A=3 * 4"', "bad-marker"),
        ('columns="A"', "bad-marker"),
        ('columns="A=.old_ms as 0.0 MB"', "wrong-unit"),
        ('columns="A=.old_ms as 0.0 parsecs"', "bad-marker"),
        ('columns="A=.old_ms" sort=B', "bad-marker"),
        ("colums=A", "bad-marker"),
    ],
)
def test_a_faulty_table_is_not_made(ws, arguments, rule):
    ws.reports(run={"libs": LIBS})
    assert ws.errors(block(f"of=run#libs.* {arguments}")) == [rule]


def test_a_failed_record_is_reported(ws):
    ws.reports(run=[{"name": "elm", "ms": 5}, {"name": "fir", "ms": 0, "error": "crashed"}])
    assert "incomplete-run" in ws.errors(block('of=run columns="Name=.name; Time=.ms"'))


def test_a_projects_own_table_template_keeps_its_arguments(ws):
    ws.reports(run={"accuracy": 0.5})
    ws.configure('templates = "own"')
    ws.write("own/table.md.j2", "| {{ options.title }} | {{ run.name }} |\n| --- | --- |\n")
    assert rendered(ws, "of=run title=Mine") == ["| Mine | run |"]
