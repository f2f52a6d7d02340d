"""The weighted SVM's default solver against SVC(kernel="linear"), on Reuters.

The problem is Global SPUL's for the topic interest, with 15% of its stories labelled
and all four costs at 1. Times are CPU seconds. It needs the Reuters corpus.

    python benchmarks/svm_speed.py
"""

import sys
import time
import timeit

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.svm import SVC

from pulib import SPUL
from pulib.datasets import hide_labels, load_reuters
from pulib.svm import fit_weighted_svm

LEAST_SPEED_UP, MOST_EXCESS = 100, 0.002


def problem() -> tuple[sparse.csr_matrix, np.ndarray, np.ndarray]:
    """Return the vectors of 60% of the stories, and their two costs."""
    corpus = load_reuters()
    n = len(corpus.texts)
    train = np.random.RandomState(0).permutation(n)[: round(0.6 * n)]
    counter = CountVectorizer(stop_words="english", min_df=3)
    counts = counter.fit_transform([corpus.texts[i] for i in train])
    y = hide_labels(corpus.is_in("interest")[train], 0.15, random_state=0)
    model = SPUL(C=1, random_state=0).fit(counts, y)
    positive = y.astype(float)
    positive[model.ambiguous_] = model.positive_weights_
    return TfidfTransformer().fit_transform(counts), positive, 1 - positive


def main() -> bool:
    X, positive, negative = problem()

    def objective(w: np.ndarray, w0: float) -> float:
        f = X @ w + w0
        slack = positive @ np.maximum(0, 1 - f) + negative @ np.maximum(0, 1 + f)
        return w @ w / 2 + slack

    def fit():
        return fit_weighted_svm(X, positive, negative)

    ours = np.median(timeit.repeat(fit, timer=time.process_time, number=5)) / 5
    svm = fit()

    # SVC takes each ambiguous story twice, once in each class.
    up, down = positive > 0, negative > 0
    doubled = sparse.vstack([X[up], X[down]])
    labels = np.repeat([1, -1], [up.sum(), down.sum()])
    start = time.process_time()
    svc = SVC(kernel="linear").fit(doubled, labels, np.r_[positive[up], negative[down]])
    theirs = time.process_time() - start

    value = objective(svm.coef, svm.intercept)
    reference = objective(svc.coef_.toarray()[0], svc.intercept_[0])
    speed_up, excess = theirs / ours, value / reference - 1
    print(
        f"{X.shape[0]:,} stories, {len(labels):,} rows once doubled, {X.shape[1]:,} words"
    )
    print(f"fit_weighted_svm  {ours:7.3f} s  objective {value:.3f}")
    print(f"SVC               {theirs:7.3f} s  objective {reference:.3f}")
    print(f"Speed-up: {speed_up:.0f} times (target: at least {LEAST_SPEED_UP})")
    print(f"Objective: {excess:+.3%} (target: within {MOST_EXCESS:.1%})")
    return speed_up >= LEAST_SPEED_UP and abs(excess) <= MOST_EXCESS


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
