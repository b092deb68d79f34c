"""The ten reports behind Cortex's benchmarks page."""

import json

import pytest
from conftest import ROOT


@pytest.fixture
def ws(ws, shared):
    for file in (shared / "samples/cortex/reports").iterdir():
        ws.write(f"bench/reports/{file.name}", file.read_bytes())
    return ws


def test_they_build_with_no_configuration_and_warn_of_what_the_page_misses(ws):
    assert ws.run("build").code == 0
    assert "+115%" in "".join(page.read_text() for page in (ws.root / "build/site").rglob("*.html"))
    warned = {}
    for finding in ws.findings():
        warned.setdefault(finding["rule"], []).append(finding["path"].split("/")[-1])
    assert warned.keys() == {"dirty-build", "missing-identity", "slice-labels"}
    assert warned["dirty-build"] == ["third-eval-locomo.json", "third-eval-longmemeval.json"]
    assert (len(warned["missing-identity"]), len(warned["slice-labels"])) == (8, 5)


def test_deltas_and_intervals(ws):
    locomo = ws.compare("prechange-baseline-locomo", "third-eval-locomo")
    deltas = {"overall": 0.3, "single-hop": 0.375, "multi-hop": 0.243, "temporal": 0.077, "open-domain": 0.445}
    assert {row["slice"]: row["delta"] for row in locomo["rows"]} == deltas
    assert locomo["rows"][0]["interval"] == pytest.approx([0.165, 0.420], abs=5e-4)
    assert [d["field"] for d in locomo["differences"]] == ["embeddings"]
    rows = ws.compare("prechange-baseline-longmemeval", "third-eval-longmemeval")["rows"]
    assert [row["delta"] for row in rows] == [0.02, 0.029, 0]
    assert (rows[0]["interval"], rows[0]["significant"]) == (pytest.approx([-0.056, 0.097], abs=5e-4), False)


def test_a_wrong_slice_score_is_singled_out(ws):
    name = "bench/reports/third-eval-locomo.json"
    ws.write(name, ws.read(name).replace("0.778", "0.787"))
    (finding,) = ws.findings(severity="error")
    assert finding["line"] == ws.line_of(name, "0.787")
    assert "expected 0.778" in finding["message"]


def test_our_record_of_them_is_faithful(ws):
    records = [json.loads(file.read_text()) for file in (ROOT / "reports/cortex").glob("*.json")]
    named = [record for record in records if record.get("run")]
    assert len(named) == 10
    for record in named:
        scores = {m.get("slice", "overall"): m["value"] for m in record["measurements"]}
        assert scores == json.loads(ws.read(record["run"]))["score"]["by_slice"]


def test_the_corpus_is_valid_and_other_files_are_listed_as_not_checked(ws, shared):
    cortex = shared / "samples/cortex"
    result = ws.run("check", cortex / "corpus/corpus.json", cortex / "other", "--format", "json").json
    summary = result["summary"]
    assert (summary["artifacts"], summary["skipped"], summary["errors"]) == (3, 0, 0)
    plain = [(cortex / "other" / name).resolve().as_posix() for name in ("golden-report.json", "thresholds.json")]
    assert result["gaps"] == [f"the values in {path} (plain data that no doc cites)" for path in plain]


def test_the_pages_disclaimers_give_no_error_and_its_overclaims_are_flagged(ws, shared):
    page = (shared / "background/cortex-benchmarks-page.es.txt").read_text()
    engine = page[: page.index("Cortex integra un motor")].count("\n") + 1
    found = [(f["rule"], f["line"]) for f in ws.findings(page) if f["path"] == "README.md"]
    assert ("unsupported-wording", engine) in found
    assert {("unbound-number", engine + row) for row in range(3, 8)} <= set(found)
    ws.write("adapted.json", {"cortex_reproduction": False})
    errors = ws.findings("<!-- evidence: adapted.json -->\n" + page, "error")
    overclaims = ("medidas y reproducidas", "reprodujo el run 1", "Motores SOTA", "state-of-the-art")
    assert [finding["line"] for finding in errors] == [ws.line_of("README.md", text) for text in overclaims]
