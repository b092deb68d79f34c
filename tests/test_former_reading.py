"""Blocks that release 0.1.0 rendered from files whose metrics are now read otherwise."""

import builders as b
import pytest
import tool_files

RENDERED_BY_THE_RELEASE = """\
<!-- render: notice of=u,u2 -->

> **Evidence class:**
> measured, this project's own run, not reproduced (u, u2).
>
> **Identity:**
> `u`: test/v1, n = 20, commit aaaaaaaa.
> `u2`: test/v1, n = 20, commit bbbbbbbb.
>
> **Evaluator:**
> `retrieval`, retrieved IDs scored against relevance labels.
>
> **Comparability:** these runs share one protocol.

<!-- /render -->

<!-- render: compare before=p after=p2 -->

| latency | p | p2 | Δ | Relative | n | 95% interval | Reading |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |
| overall | 75.1 ms | 60 ms | −15.1 ms | −20.1% | — | — | no interval |

- Evidence: p is external; p2 is external.
- Unknown on one side or both: subset, n, judge.
- Qualifier: “One run only.”

<!-- /render -->

<!-- render: results of=l1 -->

| Measurement | l1 | n | 95% interval |
| --- | ---: | ---: | ---: |
| ndcg@10,none / piqa | 0.5 | 200 | — |
| mse,none / piqa | 0.5 | 200 | — |
| acc,none / piqa | 0.50 | 100/200 | [0.431, 0.569] |
| bleu,none / piqa | 0.5 | 200 | — |

- Evidence: measured (this project's own run, not reproduced).

<!-- /render -->
"""


@pytest.fixture
def ws(ws):
    latency = {"metric": "latency", "unit": "ms"}
    scores = dict.fromkeys(("ndcg@10,none", "mse,none", "acc,none", "bleu,none"), 0.5)
    ws.reports(
        u=b.evidence(name="helpfulness", hits=10),
        u2=b.evidence("run-2", name="helpfulness", hits=18, commit="b" * 40),
        p=b.published(measurement=latency),
        p2=b.published(60, measurement=latency),
        l1=tool_files.lm_eval() | {"results": {"piqa": scores}},
    )
    return ws


def test_they_pass_while_their_figures_hold(ws):
    assert ws.errors(RENDERED_BY_THE_RELEASE) == []
    assert ws.errors(RENDERED_BY_THE_RELEASE.replace("75.1", "76.1")) == ["stale-block"]


def test_a_new_block_says_what_is_known_today(ws):
    ws.write("README.md", "<!-- render: compare before=p after=p2 -->\n<!-- /render -->\n")
    assert ws.run("render").code == 0
    assert "Lower is better for latency." in ws.read("README.md")
