"""How the estimates of ``pulib find`` compare with the truth, on 20 Newsgroups.

Each trial draws examples at random from one group, and searches all the other posts.
The default takes every second group: those that played no part in designing the intervals.

    python benchmarks/find_accuracy.py [GROUP ...]
"""

import sys
import warnings

import numpy as np
import pandas as pd

import pulib
from pulib.datasets import load_newsgroups


def trial(texts: pd.Series, truth: pd.Series, n_known: int, seed: int) -> pd.DataFrame:
    """Return the three estimates of one search, each beside its true value."""
    known = texts[truth].sample(n_known, random_state=seed)
    found = pulib.find(known, texts.drop(known.index))
    rows = found.ranked
    if "known" in rows:
        rows = rows[rows["known"] == 0]
    hidden = truth[rows["id"].astype(int)].to_numpy()
    marked = rows["positive"].to_numpy() == 1
    table = pd.DataFrame(
        [found.hidden, found.precision, found.recall],
        index=["hidden", "precision", "recall"],
    )
    return table.assign(
        true=[hidden.sum(), hidden[marked].mean(), marked[hidden].mean()]
    )


def main() -> None:
    """Print each trial, and then a summary for each number of examples."""
    warnings.simplefilter("ignore", pulib.PUWarning)  # of empty and cross-posted texts
    corpus = load_newsgroups()
    texts = pd.Series(corpus.texts)
    trials = {}
    for seed, group in enumerate(sys.argv[1:] or list(corpus.categories)[1::2]):
        for n_known in (100, 50):
            table = trial(texts, pd.Series(corpus.is_in(group)), n_known, seed)
            trials[n_known, group] = table
            figures = (
                f"{name} {value:.4g} ({low:.4g} to {high:.4g}), true {true:.4g}"
                for name, value, low, high, true in table.round(2).itertuples()
            )
            print(f"{group}, {n_known}: {'; '.join(figures)}", flush=True)

    runs = pd.concat(trials, names=["examples", "group", "figure"])
    runs["error"] = np.abs(runs["value"] - runs["true"])
    runs["covered"] = runs["true"].between(runs["low"], runs["high"])
    print("\nMeans over the groups:")
    print(runs.groupby(["examples", "figure"]).mean().round(2).to_string())


if __name__ == "__main__":
    main()
