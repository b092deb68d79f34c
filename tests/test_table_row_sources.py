"""A row takes nothing from a failed record, or from another row."""

HEAD = "<!-- table: b#{1}; Time=.ms -->\n\n| Lib | Time (ms) |\n| --- | --- |\n"
BENCH = {"elm": {"ms": 1.5}, "oak": {"ms": 2.5}}


def rendered(ws, readme):
    ws.write("README.md", readme)
    ws.run("render")
    return ws.read("README.md")


def test_a_failed_record_is_neither_added_nor_verified(ws):
    ws.reports(b={**BENCH, "yew": {"error": "timeout", "status": "failed", "ms": 0}})
    readme = HEAD + "| elm | 1.5 |\n| oak | 2.5 |\n"
    assert rendered(ws, readme) == readme
    ws.write("README.md", readme + "| yew | 0.0 |\n")
    assert "incomplete-run" in str(ws.findings())


def test_a_row_does_not_take_the_file_of_a_longer_name(ws):
    ws.write("results/elm-2031-01-22.json", '{"ms": 1.5}')
    readme = HEAD.replace("b#{1}", "newest(results/{1}-2*.json)") + "| elm | 1.5 |\n"
    ws.write("README.md", readme)
    assert "unknown-reference" not in str(ws.findings())
    ws.write("results/elm-2-2031-03-02.json", '{"ms": 9.5}')
    assert rendered(ws, readme) == readme
    assert "unknown-reference" in str(ws.findings())


def test_signs_tell_names_apart(ws):
    ws.reports(b={"c": {"ms": 1.5}, "cpp": {"ms": 2.5}, "csharp": {"ms": 3.5}})
    ws.write("README.md", HEAD + "| C | 1.5 |\n| C++ | 2.5 |\n| C# | 3.5 |\n")
    assert ws.findings() == []


def test_a_note_is_not_copied(ws):
    ws.reports(b=BENCH)
    assert "| oak | 2.5 |" in rendered(ws, HEAD + "| elm | 1.5 (cached) |\n")


def test_an_id_is_not_copied(ws):
    ws.reports(b=BENCH)
    rows = '<tr><th>Lib</th><th>Time</th></tr>\n<tr id="elm"><td>elm</td><td>1.5</td></tr>\n'
    assert "<tr><td>oak" in rendered(ws, "<!-- table: b#{1}; Time=.ms -->\n<table>\n" + rows + "</table>\n")


def test_a_cell_that_is_left_blank_is_named(ws):
    ws.reports(b=BENCH)
    ws.write("README.md", HEAD + "| elm | 1.5 |\n| oak |\n")
    assert "fill the cell for" in str(ws.run("render"))
