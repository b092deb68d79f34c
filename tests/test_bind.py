# ruff: noqa: E501
import json
import re
import shutil

import pytest
import tool_files
from builders import judged

from cortex_reports.analysis.analyser import Analyser
from cortex_reports.files.text import Text
from cortex_reports.project.project import Project

MARKER = re.compile(r"<!-- claim: .*? -->")


def sources_in(doc):
    """Each claimed number, with the files that it cites and their value, whatever form its marker has."""
    claims = Analyser(Project()).analyse("README.md", Text(doc)).claims
    tied = [claim for claim in claims if claim.outcome.value]
    return [(claim.numbers[0].text, claim.outcome.paths, claim.outcome.value.number) for claim in tied]


def assert_binds(ws, expected, name="README.md"):
    """`expected` is the doc as it should be afterwards. Returns what `bind` printed."""
    ws.write(name, MARKER.sub("", expected))
    outcome = ws.run("bind", "--write")
    if "<!-- table: " in ws.read(name):
        assert sources_in(ws.read(name)) == sources_in(expected), outcome.out
    else:
        assert ws.read(name) == expected, outcome.out
    assert ws.errors() == []
    assert "Bound 0" in ws.run("bind", "--write").out
    return outcome.out


def marked(text):
    """`{x}` is short for a marker."""
    return re.sub(r"\{(.*?)\}", r"<!-- claim: \1 -->", text)


@pytest.fixture
def two_runs(ws):
    ws.reports(
        baseline=judged(26, slices={"temporal": 0.32, "multi-hop": 0.2}),
        tuned=judged(56, slices={"temporal": 0.7, "multi-hop": 0.42}),
    )
    return ws


@pytest.mark.parametrize(
    "doc",
    [
        "On LOCOMO we score **56%**{tuned}.",
        "LOCOMO accuracy went from 0.26{baseline} to 0.56{tuned}, up 115%{rel(baseline, tuned)}.",
        "LOCOMO accuracy is 56%{tuned} (56/100{tuned}), +30 pts{delta(baseline, tuned)} over the baseline.",
        "## LOCOMO\n\nTemporal is 70%{tuned:temporal} and multi-hop is 0.42{tuned:multi-hop}.",
        "## Results\r\n\r\n- Temporal: [70%](x.md){tuned:temporal}\r\n",
        "!!! note\n    LOCOMO accuracy is 56%{tuned} on 100{n(tuned)} questions.\n",
        "[![LOCOMO](https://img.shields.io/badge/LOCOMO-56%25-green)](x.md){tuned}",
        "| | Before | After | Δ |\n|-|-|-|-|\n| Temporal | 0.32{baseline:temporal} | 0.70{tuned:temporal} | +0.38{delta(baseline:temporal, tuned:temporal)} |",
        "| | Ours | Baseline | Gain |\n|-|-|-|-|\n| LOCOMO | 56%{tuned} | 26%{baseline} | 2.2×{ratio(tuned, baseline)} |",
        "| Run | Overall | Temporal |\n|-|-|-|\n| baseline | 26.0{baseline} | 32.0{baseline:temporal} |\n| tuned | 56.0{tuned} | 70.0{tuned:temporal} |",
        "La exactitud en LOCOMO pasó de 0,26{baseline} a 0,56{tuned}.",
    ],
)
def test_binds(two_runs, doc):
    assert_binds(two_runs, marked(doc))


@pytest.mark.parametrize(
    "doc",
    [
        "## Results\n\nTest coverage is 56%.",
        "## Results\n\nAbout 56% of users run Linux.",
        "## LOCOMO\n\nAbout 56% of users run Linux.",
        "Mem0 scores 56% on LOCOMO.",
        "LongMemEval accuracy is 56%.",
        "LOCOMO recall@5 is 0.56.",
        "LOCOMO F1 is 0.56.",
        "LOCOMO adversarial accuracy is 56%.",
        "LOCOMO temporal is 42% and multi-hop is 70%.",
        "LOCOMO accuracy is over 50%.",
        "We beat Zep on LOCOMO, 61% to 56%.",
        "GPT-2 gets 56.0% on LOCOMO.",
        "Random guessing gives 12% on DMR and 56.0% on LOCOMO.",
        "We aim for a LOCOMO accuracy of 0.560.",
        "Without embeddings, LOCOMO accuracy is 0.560.",
        "LOCOMO accuracy is 56.0% for the keyword index.",
        "| System | LOCOMO |\n|-|-|\n| OtherDB | 56% |\n| Ours | 61% |",
        "| | Before | After |\n|-|-|-|\n| LOCOMO | 0.56 | 0.26 |",
        "```\nLOCOMO accuracy: 0.56\n```",
    ],
)
def test_an_equal_value_is_not_enough(two_runs, doc):
    assert_binds(two_runs, doc)


def test_candidates_are_listed_and_nothing_is_written_without_the_flag(ws):
    ws.reports(one=judged(56), other=judged(56, commit="b" * 40))
    assert "2. `other` = 0.56" in assert_binds(ws, "LOCOMO accuracy is 56%.")
    ws.write("README.md", "The other run's LOCOMO accuracy is 56%.")
    assert "is `other`" in ws.run("bind").out
    assert "claim" not in ws.read("README.md")


def test_a_stale_number_is_reported_with_both_values(two_runs):
    printed = assert_binds(two_runs, "The tuned run's temporal accuracy is 68%.")
    assert "README.md:1:38: 68% is probably stale: the doc says 68%, but `tuned:temporal` is 70%" in printed


def test_a_stale_cell_is_not_bound_to_the_older_run_that_it_still_matches(two_runs):
    two_runs.reports(older=judged(40, slices={"temporal": 0.5, "multi-hop": 0.3}))
    doc = (
        "| LOCOMO | Now |\n|-|-|\n| Overall | 0.56{tuned} |\n| Temporal | 0.50 |\n| Multi-hop | 0.42{tuned:multi-hop} |"
    )
    assert "`tuned:temporal` is 0.70" in assert_binds(two_runs, marked(doc))


def test_a_change_with_the_wrong_sign_or_unit_is_not_bound(two_runs):
    row = "| LOCOMO | 0.26{baseline} | 0.56{tuned} | -0.30 | +30% |"
    printed = assert_binds(two_runs, marked(f"| | Before | After | Δ | Gain |\n|-|-|-|-|-|\n{row}"))
    assert "the direction differs" in printed
    assert "write it in points" in printed


def test_raw_values_rows_and_means(ws):
    ws.reports(summary={"dmr": {"accuracy": 94.8, "p95_ms": 122.3}, "config": {"accuracy": 94.8}})
    ws.write("reports/sweep.csv", "mode,recall_at_5,recall_at_10\nhybrid,0.71,0.80\nkeyword,0.62,0.71\n")
    ws.write("reports/items.jsonl", "".join(json.dumps({"m": {"ndcg@3": n / 16}}) + "\n" for n in range(12)))
    doc = """DMR accuracy is 94.8%{unit(summary#dmr.accuracy, "%")}, and its p95 is 122 ms{summary#dmr.p95_ms}.

Mean nDCG@3 is 0.344{mean(items#[*].m['ndcg@3'])}.

| Mode | R@5 | R@10 |
|-|-|-|
| Hybrid | 0.71{sweep#[?@.mode=='hybrid'].recall_at_5} | 80%{sweep#[?@.mode=='hybrid'].recall_at_10} |
| Keyword | 0.62{sweep#[?@.mode=='keyword'].recall_at_5} | 0.71{sweep#[?@.mode=='keyword'].recall_at_10} |
"""
    assert_binds(ws, marked(doc))


def test_timings_and_numbered_categories(ws):
    ws.reports(shell=tool_files.hyperfine(), grades=tool_files.mem0())
    doc = """| Command | Mean (ms) | Median (ms) |
|-|-|-|
| `ripgrep` | 105{shell:ripgrep} | 104{shell:median/ripgrep} |

| Category | Questions | Accuracy |
|-|-|-|
| Temporal | 321 | 80.37{grades:2} |
| Single-hop | 282 | 63.83 |
| Overall | 1,540 | 70.91{grades} |
"""
    assert "`grades:4` is 71.82" in assert_binds(ws, marked(doc))


def test_a_cancelled_run_is_not_bound(ws):
    ws.reports(arc=tool_files.inspect("cancelled"))
    assert "its status is cancelled" in assert_binds(ws, "ARC accuracy is 66.7%.")


def real_table(shared, english):
    page = (shared / "background/cortex-benchmarks-page.es.txt").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in page[page.index("Métrica\tPre") :].splitlines()[:9]]
    if english:
        rows[0] = ["Metric", "Pre-change", "Post-change", "Absolute Δ", "Relative Δ"]
        rows = [[cell.replace("global", "overall") for cell in row] for row in rows]
    return rows


def bound_cells(ws, rows, name):
    """Binds the table, checks each source against its row and column, and counts the cells."""
    header, *body = ["| " + " | ".join(row) + " |" for row in rows]
    lines = [header, "|-|-|-|-|-|", *body]
    ws.write(name, "\n".join(lines))
    cells = set()
    for number in json.loads(ws.run("bind", "--write", "--format", "json").out)["numbers"]:
        if number["status"] != "bound":
            continue
        row = number["line"] - 2
        column = lines[number["line"] - 1][: number["column"]].count("|") - 2
        benchmark, part = rows[row][0].split()
        tail = benchmark.lower() + ("" if part in ("global", "overall") else f":{part}")
        before, after = f"prechange-baseline-{tail}", f"third-eval-{tail}"
        right = (before, after, f"delta({before}, {after})", f"rel({before}, {after})")[column]
        assert number["candidates"][0]["expression"] == right, lines
        cells.add((row, column))
    return len(cells)


@pytest.mark.parametrize("name", ["README.md", "README.es.md"])
def test_the_real_cortex_table(ws, shared, name):
    shutil.copytree(shared / "samples/cortex/reports", ws.root / "reports")
    rows = real_table(shared, english=name == "README.md")
    assert bound_cells(ws, rows, name) == 27
    assert ws.errors() == []
    # Whatever other run's score is put in a cell, no cell is bound to the wrong source.
    for row in range(1, 6):
        for column, stale in ((1, "0.35"), (2, "0.35"), (2, rows[row][1]), (1, rows[row][2]), (2, rows[row + 1][2])):
            spoiled = [list(cells) for cells in rows]
            spoiled[row][column] = stale
            assert 20 <= bound_cells(ws, spoiled, name) < 27


def test_rows_are_bound_by_their_key_and_never_by_position(ws):
    ws.write("reports/sweep.csv", "top_k,accuracy\n5,0.652\n10,0.701\n")
    doc = "| k | Accuracy |\n|-|-|\n| 5 | 65.2%{sweep#[?@.top_k==5].accuracy} |\n| 10 | 70.1%{sweep#[?@.top_k==10].accuracy} |"
    assert_binds(ws, marked(doc))


def test_the_only_run_is_not_the_previous_release(ws):
    ws.reports(run=judged(56))
    assert_binds(
        ws, marked("# Acme\n\nAcme scores 56%{run} on LOCOMO.\n\n## Previous release\n\nLOCOMO accuracy was 56%.")
    )


def test_a_new_cell_is_decided_by_the_marked_ones_beside_it(two_runs):
    row = "| Run | A | B | Δ |\n|-|-|-|-|\n| LOCOMO | 0.26{baseline} | 0.56{tuned} | +0.30"
    two_runs.write("README.md", marked(row))
    two_runs.run("bind", "--write")
    assert two_runs.read("README.md") == marked(row + "{delta(baseline, tuned)}")


@pytest.mark.parametrize(
    "doc",
    [
        "## Results\n\n### Tiny-1B\n\nAccuracy: 66.2%{tiny-1b#accuracy}\n\n### Mistral\n\nAccuracy: 66.2%",
        "## Results\n\n### Tiny-7B\n\nAccuracy: 66.2%",
        "## Results\n\n### SST-2\n\nAccuracy: 66.2%{tiny-1b#accuracy}\n\n### Reviews\n\nAccuracy: 66.2%",
        "## Highlights\n\nAccuracy: 66.2%{tiny-1b#accuracy}\n\n## Tiny-1B\n\nF1: 0.581{tiny-1b#f1}",
        "## Ablation\n\nAccuracy: 66.2%{tiny-1b#accuracy}\n\n## Targets\n\nAccuracy: 66.2%",
        "Accuracy (test): 66.2%",
        *(
            f"## {title}\n\nAccuracy: 66.2%{{tiny-1b#accuracy}}"
            for title in ("v2.1 results", "GPU results", "Release 2.1")
        ),
        "| | Accuracy | F1 |\n|-|-|-|\n| Tiny-1B | 0.662{tiny-1b#accuracy} | 0.581{tiny-1b#f1} |\n| Llama-1B | 0.662 | 0.581 |",
        "| | Accuracy | F1 |\n|-|-|-|\n| Ours | 0.662{tiny-1b#accuracy} | 0.581{tiny-1b#f1} |\n| Ours (int8) | 0.662 | 0.581 |",
        "| | Accuracy | F1 |\n|-|-|-|\n| Ours (no reranker) | 0.662 | 0.581 |",
        "## Results\n\n- Loss: 0.2143{tiny-1b#eval_loss}",
    ],
)
def test_a_heading_or_label_that_names_something_else_stops_it(ws, doc):
    stated = {"model": "tiny-1b", "dataset": "sst2", "split": "dev"}
    ws.reports(**{"tiny-1b": stated | {"accuracy": 0.6623, "f1": 0.581, "eval_loss": 0.2143}})
    assert "is probably stale" not in assert_binds(ws, marked(doc))


def test_a_caption_names_the_benchmark_of_its_table(two_runs):
    table = "\n\n| Metric | Tuned |\n|-|-|\n| Accuracy | 56%"
    assert_binds(two_runs, f"Results on LongMemEval:{table} |")
    assert_binds(two_runs, marked("## LOCOMO\n\nThe same setup as DMR:" + table + "{tuned} |"))
    assert_binds(two_runs, marked("Results on LOCOMO:" + table + "{tuned} |"))


def test_a_blank_first_cell_continues_the_row_above(ws):
    ws.reports(run={"arc": {"acc": 0.381, "f1": 0.412}, "piqa": {"acc": 0.741, "f1": 0.412}})
    rows = "| arc | acc | 0.381{run#arc.acc} |\n| | f1 | 0.412{run#arc.f1} |\n| piqa | acc | 0.741{run#piqa.acc} |\n| | f1 | 0.412{run#piqa.f1} |"
    assert_binds(ws, marked("## Results\n\n| Task | Metric | Value |\n|-|-|-|\n" + rows))


def test_a_speed_up_between_two_commands(ws):
    ws.reports(shell=tool_files.hyperfine())
    assert_binds(ws, marked("## Speed\n\nripgrep is 2.0x{ratio(shell:grep, shell:ripgrep)} faster than grep."))
    assert "the direction differs" in assert_binds(ws, "## Speed\n\ngrep is 2.0x faster than ripgrep.")
    assert_binds(ws, "## Speed\n\nripgrep is 2.0x faster than GNU grep on Windows.")


@pytest.mark.parametrize(
    "sentence",
    [
        "{} reports approx. 56%{} accuracy on LOCOMO.",
        "{} scores approx. 56%{} on LOCOMO.",
        "{} obtiene aprox. 56%{} de exactitud en LOCOMO.",
    ],
)
def test_a_number_after_an_abbreviation_belongs_to_the_subject_before_it(ws, sentence):
    ws.reports(run=judged(56))
    assert_binds(ws, "# Acme\n\n" + sentence.format("Mem0", ""))
    assert_binds(ws, "# Acme\n\n" + sentence.format("Acme", marked("{run}")))


@pytest.mark.parametrize(
    "sentence",
    [
        "Mem0 reports ca. 56% accuracy.",
        "Mem0 reports c. 56% accuracy.",
        "Mem0 reports an est. 56% accuracy.",
        "Mem0 reports an avg. accuracy of 56%.",
        "Mem0 Inc. reports 56% accuracy.",
        "For Mem0, Chhikara et al. report 56% accuracy.",
        "Mem0 does well, e.g. 56% accuracy.",
        "Mem0 does well, i.e. 56% accuracy.",
        "Mem0 logra buenas cifras, p. ej. 56% de exactitud.",
        "Mem0 logra un máx. 56% de exactitud.",
        "Mem0 logra en prom. 56% de exactitud.",
    ],
)
def test_an_abbreviation_does_not_part_a_rival_from_its_number(ws, sentence):
    ws.reports(run=judged(56))
    assert_binds(ws, f"## LOCOMO\n\n{sentence}")


def test_a_full_stop_does_part_a_rival_from_our_number(ws):
    ws.reports(run=judged(56))
    assert_binds(ws, marked("## LOCOMO\n\nMem0 is a rival. Accuracy is 56%{run}."))


@pytest.mark.parametrize("name", ["Cortex", "This project's fork"])
def test_no_product_is_assumed(ws, name):
    ws.reports(run=judged(56))
    ws.write("cortex-reports.toml", 'reports = ["reports"]\ndocs = ["README.md"]\n')
    assert_binds(ws, f"{name} scores 56% on LOCOMO.")


@pytest.mark.parametrize("key", ["recall_at_10", "recallAt10", "R@10", "recall_10"])
def test_a_metric_is_known_by_any_spelling(ws, key):
    ws.reports(run={key: 0.812, "precision_at_10": 0.812, "recall_at_5": 0.812})
    path = f"['{key}']" if "@" in key else key
    assert_binds(ws, marked(f"Our R@10 is 0.812{{run#{path}}}."))


def test_a_middle_dot_parts_two_results(two_runs):
    assert_binds(two_runs, marked("## LOCOMO\n\n70%{tuned:temporal} temporal · 42%{tuned:multi-hop} multi-hop"))


def test_a_lexicon_can_add_a_synonym(ws):
    ws.reports(run=judged(56, slices={"temporal": 0.7, "multi-hop": 0.42}))
    assert_binds(ws, "## LOCOMO\n\nZeitfragen: 70%")
    ws.write("de.toml", '[synonyms]\ntemporal = "zeitfrage{,n}"\n')
    ws.write("cortex-reports.toml", 'reports = ["reports"]\ndocs = ["README.md"]\nlexicons = ["de.toml"]\n')
    assert_binds(ws, marked("## LOCOMO\n\nZeitfragen: 70%{run:temporal}"))
