import builders as b
import pytest


def ledger(ws, names):
    ws.write("README.md", f"<!-- render: ledger of={names} -->\n<!-- /render -->\n")
    assert ws.run("render").code == 0
    assert ws.rules() == []
    return ws.read("README.md")


def test_a_stated_gain_is_recomputed_without_a_finding(ws):
    gain = {"baseline": {"name": "full context", "value": 17.12}, "stated_gain": {"kind": "reduction", "value": 91}}
    ws.reports(mem0=b.published(1.44, "Mem0", "Mem0", measurement={"unit": "s", **gain}, benchmark_author="Snap"))
    text = ledger(ws, "mem0")
    for answer in ("Mem0, who makes the system", "full context: 17.12", "stated as 91%, but its operands give 91.6%"):
        assert answer in text
    for answer in ("Snap: another party's", "No replication", "“One run only.”"):
        assert answer in text


def test_conflicting_figures_are_shown_together(ws):
    ws.reports(own=b.published(75.14), rival=b.published(65.99, ran_by="Mem0", stake="rival"))
    text = ledger(ws, "own")
    assert "75.14%** (disputed)" in text
    assert "Mem0: 65.99%" in text


@pytest.mark.parametrize(("stake", "counts"), [("none", True), ("rival", False), ("vendor", False)])
def test_a_replication_counts_only_from_a_party_with_no_stake(ws, stake, counts):
    ws.reports(own=b.published(75.14), other=b.published(75.1, ran_by="A lab", stake=stake))
    assert ("Yes: A lab" in ledger(ws, "own")) == counts


@pytest.mark.parametrize(
    ("table", "errors"),
    [
        ("| System | Score |\n|-|-|\n| Ours | 0.56§ours |\n| Zep | 0.40§same |", []),
        ("| System | Score |\n|-|-|\n| Ours | 0.56§ours |\n| Zep | 0.40§judge |", ["incomparable"]),
        ("| System | Score |\n|-|-|\n| Ours | 1.0§recall:recall@5 |\n| Zep | 0.40§same |", ["incomparable"]),
        ("| | Cortex | Zep |\n|-|-|-|\n| LOCOMO | 0.56§ours | 0.40§judge |", ["incomparable"]),
        ("| Run | Score |\n|-|-|\n| v1 | 0.56§ours |\n| v2 | 0.08§other |", ["incomparable"]),
        (
            "| Task | Score |\n|-|-|\n| LOCOMO | 0.56§ours |\n| LME | 0.08§other |\n| Recall | 1§recall:recall@5 |",
            [],
        ),
    ],
)
def test_a_table_ranks_only_under_one_protocol(ws, table, errors):
    ws.reports(ours=b.judged(), same=b.judged(40), judge=b.judged(40, judge="judge-b"), recall=b.evidence())
    ws.reports(other=b.judged(8, benchmark="LongMemEval"))
    ws.configure('product = "Cortex"\n[artifacts.zep]\npath = "reports/[sj]*.json"\nsystem = "Zep"')
    cells = (cell.replace("§", "<!-- claim: ") + "-->" if "§" in cell else cell for cell in table.split("|"))
    assert ws.errors("|".join(cells)) == errors
