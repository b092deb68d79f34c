"""One reading of prose: what a word means to one rule, it means to all."""

import re

import builders as b
import pytest

FALLS = ["fell", "slipped", "dipped", "is dropping", "declined", "decreased", "shrank", "plummeted", "bajó", "cae"]
RISES = ["rose", "climbed", "is growing", "increased", "jumped", "surged", "subió", "aumenta"]


@pytest.fixture
def ws(ws):
    speeds = {"ops_per_s": (50_000, 40_000), "throughput": (50_000, 40_000), "p95_ms": (100, 120), "time": (100, 120)}
    ws.reports(
        low=b.judged(26),
        high=b.judged(56),
        near=b.judged(54),
        old={name: values[0] for name, values in speeds.items()},
        new={name: values[1] for name, values in speeds.items()},
    )
    ws.configure('product = "Acme"')
    return ws


def doc(text):
    """`{x}` is short for a marker."""
    return re.sub(r"\{(.*?)\}", r"<!-- claim: \1 -->", text) + "\n"


@pytest.mark.parametrize("verb", FALLS + RISES)
def test_a_direction_word_means_the_same_in_a_course_an_amount_and_a_verdict(ws, verb):
    before, after = ("high", "low") if verb in FALLS else ("low", "high")
    score = {"low": "26%{low}", "high": "56%{high}"}
    forms = [
        lambda one, other: f"Accuracy {verb} from {score[one]} to {score[other]}.",
        lambda one, other: f"Accuracy {verb} 30 pts{{delta({one}, {other})}}.",
    ]
    for form in forms:
        assert ws.errors(doc(form(before, after))) == []
        assert ws.errors(doc(form(after, before))) == ["stale-number"]

    adverb = "significantly" if verb.isascii() and verb not in ("cae", "aumenta") else "significativamente"
    verdict = f"<!-- evidence: delta(%s, %s) -->\n\nAccuracy {verb} {adverb}.\n"
    assert ws.errors(verdict % (before, after)) == []
    assert ws.errors(verdict % (after, before)) == ["significance-wording"]
    assert ws.errors(verdict % ("high", "near")) == ["significance-wording"]


@pytest.mark.parametrize("denial", ["Did not drop:", "It never fell:", "It didn't get worse:", "No bajó:"])
def test_a_denied_direction_is_the_other_one(ws, denial):
    assert ws.errors(doc(denial + " 30 pts{delta(low, high)} is the change.")) == []
    assert ws.errors(doc(denial + " 30 pts{delta(high, low)} is the change.")) == ["stale-number"]


@pytest.mark.parametrize("key", ["ops_per_s", "throughput", "p95_ms", "time"])
@pytest.mark.parametrize(
    ("word", "errors"),
    [
        ("slower", []),
        ("worse", []),
        ("más lento", []),
        ("faster", ["stale-number"]),
        ("better", ["stale-number"]),
        ("más rápido", ["stale-number"]),
    ],
)
def test_faster_and_better_follow_the_metric(ws, key, word, errors):
    assert ws.errors(doc(f"It is 20%{{rel(old#{key}, new#{key})}} {word}.")) == errors


@pytest.mark.parametrize(("loser", "errors"), [("new", []), ("old", ["stale-number"])])
def test_a_speed_up_in_throughput_must_name_the_right_winner(ws, loser, errors):
    assert ws.errors(doc(f"It is 1.25×{{ratio(old#ops_per_s, new#ops_per_s)}} faster than {loser}.")) == errors


@pytest.mark.parametrize(
    "text",
    [
        "Start-up time from 120{new#time} to 100{old#time}.",
        "It did not fall from 26%{low} to 56%{high}; it rose.",
        "Loss: from 26%{low} to 56%{high}.",
        "Dropping stop words brings us from 26%{low} to 56%{high}.",
        "Performance dropped from 100 ms{old#p95_ms} to 120 ms{new#p95_ms}.",
        "It beats the new build by 20 ms{delta(old#p95_ms, new#p95_ms)}, a 20 ms{delta(new#p95_ms, old#p95_ms)} gain.",
    ],
)
def test_a_word_that_only_looks_like_a_direction_is_left_alone(ws, text):
    assert "stale-number" not in ws.rules(doc(text))


@pytest.mark.parametrize("abbreviation", ["approx.", "e.g.", "incl.", "ca.", "aprox."])
def test_an_abbreviation_ends_no_sentence(ws, abbreviation):
    assert ws.errors(doc(f"We do not claim that {abbreviation} 56%{{high}} is production-ready.")) == []
    assert ws.errors(doc("We do not claim that. 56%{high} is production-ready.")) == ["release-wording"]


def test_a_project_that_names_no_product_is_not_cortex(ws):
    ws.configure("")
    found = ws.findings(doc("Zep is certified: 56%{high}."), "error")
    assert "is evidence about this project, not about Zep" in found[0]["message"]


GERMAN = """
[spellings]
"gibt's" = "gibt es"

[units]
points = "Punkt{,e,en} Prozentpunkt{,e,en}"
"%" = "Prozent"

[patterns]
at_least = "mindestens"
from = "von"
then_to = "auf"
denial = "nicht"

[words]
abbreviation = "bzw"
falling = "fiel gesunken"
rising = "stieg"
link = "um"
negation = "nicht"

[production]
always = ["produktionsreif"]
"""


@pytest.mark.parametrize(
    ("true", "false", "rule"),
    [
        ("Sie liegt bei 56 Prozent{high}.", "Sie liegt bei 0,56 Prozent{high}.", "wrong-unit"),
        ("Mindestens 50 %{high}.", "Mindestens 60 %{high}.", "stale-number"),
        ("Sie stieg von 26 %{low} auf 56 %{high}.", "Sie fiel von 26 %{low} auf 56 %{high}.", "stale-number"),
        ("Sie fiel um 30 Punkte{delta(high, low)}.", "Sie stieg um 30 Punkte{delta(high, low)}.", "stale-number"),
        (
            "Nicht gesunken: 30 Punkte{delta(low, high)}.",
            "Gesunken: 30 Punkte{delta(low, high)}.",
            "stale-number",
        ),
        ("56 %{high}, nicht fertig bzw. produktionsreif.", "56 %{high}, also produktionsreif.", "release-wording"),
    ],
)
def test_a_third_language_needs_only_a_lexicon(ws, true, false, rule):
    ws.write("de.toml", GERMAN)
    ws.configure('lexicons = ["de.toml"]')
    assert ws.errors(doc(true)) == []
    assert ws.errors(doc(false)) == [rule]


def test_a_mistake_in_a_pattern_is_reported_with_its_name(ws):
    ws.write("words.toml", '[patterns]\nat_least = "@no_such_class"\n')
    ws.configure('lexicons = ["words.toml"]')
    ws.write("README.md", doc("It is at least 50%{high}."))
    outcome = ws.run("check")
    assert outcome.code == 2
    assert "`at_least`" in outcome.err


@pytest.mark.parametrize("rival", ["Java", "Python", "System B"])
def test_a_word_for_a_setting_or_a_unit_can_still_name_a_rival(ws, rival):
    assert ws.rules(f"## Results\n\nAcme is faster than {rival}.\n") == ["unsupported-wording"]


@pytest.mark.parametrize(
    "text",
    [
        "It reduces latency by up to 20%{X}.",
        "Latency drops by only 20%{X}.",
        "A 20%{X} p95 latency reduction.",
        "It cuts the latency of a search on the large corpus by 20%{X}.",
        "Latency fell 50% on A, 40% on B and 20%{X} on C.",
        "It is 20%{X} and 30% lower, respectively.",
        "It is 20{X}–30% faster.",
        "Reduce la latencia hasta un 20 %{X}.",
    ],
)
def test_a_direction_reaches_each_number_that_it_is_said_of(ws, text):
    ws.reports(times={"was_ms": 100, "less_ms": 80, "more_ms": 120})
    assert ws.errors(doc(text.replace("X", "rel(times#was_ms, times#less_ms)"))) == []
    assert ws.errors(doc(text.replace("X", "rel(times#was_ms, times#more_ms)"))) == ["stale-number"]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Accuracy improved (56%{high} → 26%{low}).", "stale-number"),
        ("It went 20%{high} → 30%{low}, an improvement.", "stale-number"),
        ("Less than 1 point{delta(high, low)} of difference.", "stale-number"),
        ("It is 120%{ratio(new#p95_ms, old#p95_ms)} slower.", "wrong-unit"),
    ],
)
def test_a_false_comparison_fails_and_is_left_to_a_person(ws, text, rule):
    assert set(ws.errors(doc(text))) == {rule}
    assert ws.run("render").code == 1
    assert ws.read("README.md") == doc(text)
