"""pulearn's estimators on the splits of `pulib reproduce beyond`: F, time and memory.

    python benchmarks/against_pulearn.py --out data/results   # F; writes pulearn.csv
    python benchmarks/against_pulearn.py --cost               # time and memory
    python benchmarks/against_pulearn.py --tune               # how SETTINGS were chosen

pulearn is given every advantage that we can think of. Its settings are those with the
best true F on the nine tasks of SPUL's Table 1, which makes them an oracle's. Its nnPU
is told the true prior. Only its bagging takes sparse input, so the others get 150
unit-length SVD components of the tf-idf vectors. Where its Elkan-Noto estimators fail
because they held out no labelled row, they are given another seed.
"""

import argparse
import sys
import time
import tracemalloc
import warnings
from importlib.metadata import version
from itertools import count
from pathlib import Path

import pandas as pd
import pulearn
from sklearn.base import BaseEstimator
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from pulib import NNPU, AutoPU, BaggingPU, ElkanNoto
from pulib.experiments import load_results, spul_split
from pulib.experiments._experiment import Experiment, Task
from pulib.experiments._runner import load_documents, run_experiment
from pulib.experiments._scoring import score_decisions
from pulib.experiments._tasks import ONE_VERSUS_REST, TABLE_1, G

GRIDS = {
    "bagging": {"bag": [1, 2, 4], "C": [0.1, 1]},
    "Elkan-Noto": {"C": [0.3, 1, 3, 30]},
    "weighted Elkan-Noto": {"C": [30, 300, 3000]},
    "nnPU": {"rate": [0.1, 1], "scale": [1, 10, 100]},
    "naive Bayes": {"bins": [2, 3, 10]},
}
SETTINGS = {
    "bagging": {"bag": 2, "C": 1},
    "Elkan-Noto": {"C": 1},
    "weighted Elkan-Noto": {"C": 3000},
    "nnPU": {"rate": 1, "scale": 10},
    "naive Bayes": {"bins": 3},
}
REPEATS = dict.fromkeys(SETTINGS, 1) | {"bagging": 10, "Elkan-Noto": 3, "nnPU": 3}
MARGIN = 0.04


class Setup(BaseEstimator):
    """One of pulearn's estimators with its settings, in a form that the runner records."""

    def __init__(self, kind, settings, release):
        self.kind, self.settings, self.release = kind, settings, release

    def fit(self, X, split):
        for seed in count(split.seed):
            try:
                return self.build(split, seed).fit(X, split.y)
            except ValueError as error:
                if "No positive examples found in the hold-out" not in str(error):
                    raise

    def build(self, split, seed):
        s, n_labelled = self.settings, int(split.y.sum())
        if self.kind == "bagging":  # `bag` unlabelled rows for each labelled one
            svm = LinearSVC(C=s["C"], class_weight="balanced")
            size = s["bag"] * n_labelled
            return pulearn.BaggingPuClassifier(
                svm, 15, max_samples=size, oob_score=False, random_state=seed
            )
        if self.kind == "nnPU":
            prior = float(split.truth[split.y == 0].mean())
            return pulearn.NNPUClassifier(
                prior, max_iter=200, learning_rate=s["rate"], random_state=seed
            )
        if self.kind == "naive Bayes":
            return pulearn.PositiveNaiveBayesClassifier(n_bins=s["bins"])
        logistic = LogisticRegression(C=s["C"], max_iter=1000)
        if self.kind == "Elkan-Noto":
            return pulearn.ElkanotoPuClassifier(logistic, 0.3, seed)
        return pulearn.WeightedElkanotoPuClassifier(
            logistic, n_labelled, len(split.y) - n_labelled, 0.3, seed
        )


class Features:
    """A split's training and test rows as words and, when first needed, as topics."""

    def __init__(self, split):
        tfidf = TfidfTransformer(sublinear_tf=True).fit(split.X)
        self.words = tfidf.transform(split.X), tfidf.transform(split.X_test)
        self.split, self._topics = split, None

    def topics(self):  # a cached_property would not pickle, so could not reach a worker
        if self._topics is None:
            svd = TruncatedSVD(150, n_iter=3, random_state=0)
            svd = make_pipeline(svd, Normalizer())
            self._topics = (
                svd.fit_transform(self.words[0]),
                svd.transform(self.words[1]),
            )
        return self._topics

    def score(self, setup):
        train, test = self.words if setup.kind == "bagging" else self.topics()
        # nnPU's descent needs long, centred rows.
        if scale := setup.settings.get("scale"):
            train, test = (scale * (X - train.mean(axis=0)) for X in (train, test))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            model = setup.fit(train, self.split)
            row = score_decisions(self.split.truth_test, model.predict(test) - 0.5)
        return {name: row[name] for name in ("precision", "recall", "f1")}


def prepare(experiment, documents, task):
    features = Features(spul_split(documents, task.category, task.setting, task.repeat))
    return lambda method: features.score(experiment.methods[method])


def setups():
    release = version("pulearn")
    return {f"pulearn {kind}": Setup(kind, s, release) for kind, s in SETTINGS.items()}


def compare(folder, jobs):
    methods = setups()
    tasks = [
        Task(*task, G, r, tuple(m for m, s in methods.items() if r < REPEATS[s.kind]))
        for r in range(10)
        for task in ONE_VERSUS_REST
    ]
    run_experiment(Experiment("pulearn", tasks, methods, prepare), folder, jobs=jobs)
    theirs = load_results("pulearn", folder).pivot_table("f1", "method", "corpus")
    ours = load_results("beyond").pivot_table("f1", "method", "corpus")
    shown = ours.loc[["AutoPU", "Bagging PU", "Elkan-Noto", "nnPU"]]
    print(pd.concat([shown, theirs]).round(3).to_string())
    lead = ours.loc["AutoPU"] - theirs.max()
    print(f"AutoPU's lead (target: {MARGIN}): {lead.round(3).to_dict()}")
    return int(lead.min() < MARGIN)


def tune():
    rows = []
    for corpus, category in TABLE_1:  # on a split that the comparison does not use
        features = Features(spul_split(load_documents(corpus), category, G, repeat=10))
        for kind, grid in GRIDS.items():
            for settings in ParameterGrid(grid):
                f1 = features.score(Setup(kind, settings, None))["f1"]
                rows.append({"kind": kind, "settings": str(settings), "f1": f1})
    print(pd.DataFrame(rows).groupby(["kind", "settings"]).mean().round(3).to_string())


def cost():
    """Time a fit and its predictions from counts, and measure NumPy's peak memory."""
    split = spul_split(load_documents("newsgroups"), "comp.graphics")
    work = {
        type(model).__name__: lambda m=model: m.fit(split.X, split.y).predict(
            split.X_test
        )
        for model in (k(random_state=0) for k in (AutoPU, BaggingPU, ElkanNoto, NNPU))
    } | {name: lambda s=s: Features(split).score(s) for name, s in setups().items()}
    rows = {}
    for name, job in work.items():
        start = time.process_time()
        job()
        seconds = time.process_time() - start
        tracemalloc.start()
        job()
        rows[name] = {
            "seconds": seconds,
            "MB": tracemalloc.get_traced_memory()[1] / 1e6,
        }
        tracemalloc.stop()
    table = pd.DataFrame(rows).T
    ratios = table / table.loc["AutoPU"]
    print(table.join(ratios.add_suffix(" / AutoPU's")).round(2).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("results"))
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--cost", action="store_true")
    parser.add_argument("--tune", action="store_true")
    args = parser.parse_args()
    if not (args.cost or args.tune):
        sys.exit(compare(args.out, args.jobs))
    with threadpool_limits(1):
        cost() if args.cost else tune()
