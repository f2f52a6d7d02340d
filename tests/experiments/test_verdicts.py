import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pulib._sources import book_root
from pulib.experiments import load_published, paired_difference, scorecard
from pulib.experiments._verdicts import beats, matches, verdict


def runs_of(**f1):
    return pd.DataFrame(
        {
            "corpus": "c",
            "category": "k",
            "method": m,
            "setting": 0.1,
            "repeat": r,
            "f1": f,
        }
        for m, values in f1.items()
        for r, f in enumerate(values)
    )


def test_the_interval_is_scipys_paired_one_whatever_the_order_of_rows():
    a, b = np.random.default_rng(0).random((2, 8))
    runs = runs_of(A=[*a, 0.99], B=b).sample(frac=1, random_state=0)
    row = paired_difference(runs.assign(own="c"), "A", "B", "own").loc["c"]
    expected = stats.ttest_rel(a, b).confidence_interval()
    assert (row["low"], row["high"], row["repeats"]) == pytest.approx((*expected, 8))


def test_a_comparison_is_for_against_or_unclear():
    runs = runs_of(A=[0.5, 0.7, 0.9], B=[0.4, 0.61, 0.8], C=[0.7, 0.6, 0.7])
    checks = beats(runs, [("A", "B"), ("B", "A"), ("A", "C")], "corpus")
    assert checks["outcome"].tolist() == ["for", "against", "unclear"]


def test_a_value_matches_within_the_tolerance():
    runs = runs_of(A=[0.53, 0.54, 0.55], B=[0.69, 0.7, 0.71], C=[0.4, 0.6, 0.8])
    paper = pd.DataFrame({"method": ["A", "B", "C"], "f1": 0.5})
    outcomes = matches(runs, paper, ["method"])["outcome"]
    assert outcomes.tolist() == ["for", "against", "unclear"]


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        ("", "cannot be tested"),
        ("for for unclear", "holds"),
        ("for unclear", "holds in part"),
        ("for for for against", "holds in part"),
        ("for against", "holds in part"),
        ("for against against", "does not hold"),
        ("unclear", "does not hold"),
    ],
)
def test_the_rule(outcomes, expected):
    assert verdict(pd.Series(outcomes.split(), dtype=object)) == expected


@pytest.mark.parametrize(("shift", "expected"), [(1, "holds"), (-1, "does not hold")])
def test_a_verdict_follows_the_runs(tmp_path, shift, expected):
    folder = shutil.copytree(book_root() / "data" / "results", tmp_path / "runs")
    runs = pd.read_csv(folder / "figure2.csv")
    runs.loc[runs["method"].str.contains("SPUL"), "f1"] += shift
    runs.to_csv(folder / "figure2.csv", index=False)
    assert scorecard(folder).loc["S9", "verdict"] == expected


def test_the_typed_topics_give_the_papers_own_averages():
    paper = load_published("bpr_table1").set_index(["category", "method", "setting"])[
        "f1"
    ]
    means = paper.drop("average", level=0).groupby(["method", "setting"]).mean()
    assert (means - paper["average"]).abs().max() < 0.00051
