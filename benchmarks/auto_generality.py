"""AutoPU with one setting: text and tables, common and rare classes, small and large.

The data is generated, or bundled with scikit-learn; AutoPU was developed on data of
these kinds, with other seeds. Each row is one split, 60% to train and 40%
to test. The reference is given every label: it is the better, on the
test part, of a linear SVM and, for a table, gradient boosting. ECE is the mean gap
between probability and outcome over ten bins. Pass --quick to skip the large rows.
"""

import sys
import time

import numpy as np
from scipy import sparse
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from pulib import AutoPU
from pulib.datasets import hide_labels, make_blobs, make_documents

SEED = 2011
LEAST_MEAN_RATIO = 0.9
LEAST_RATIO = 0.7


def tasks(sizes):
    """Yield a name, the rows, their true classes and the share c to label."""
    X, digit = datasets.load_digits(return_X_y=True)
    yield "digits: 3", X, digit == 3, 0.3
    yield "digits: even", X, digit % 2 == 0, 0.15
    X, kind = datasets.load_breast_cancer(return_X_y=True)
    yield "breast cancer", X, kind == 0, 0.3
    X, kind = datasets.load_wine(return_X_y=True)
    yield "wine", X, kind == 1, 0.4
    for n_training in sizes:
        n = round(n_training / 0.6)
        for prior in (0.45, 0.01):
            c = max(0.05, 10 / (prior * n_training))  # at least ten labelled rows
            shared = {"prior": prior, "random_state": SEED}
            data = make_blobs(n, separation=4, n_features=10, **shared)
            yield "blobs", data.X, data.truth, c
            data = make_documents(n, n_words=2000, length=40, separation=0.4, **shared)
            yield "documents", data.X, data.truth, c
        X, kind = datasets.make_moons(n, noise=0.2, random_state=SEED)
        yield "moons", X, kind == 1, 0.05


def references(X):
    svm = LinearSVC(C=0.5, class_weight="balanced", dual=False)
    if sparse.issparse(X):
        return [make_pipeline(TfidfTransformer(sublinear_tf=True), svm)]
    boosting = HistGradientBoostingClassifier(max_iter=50, random_state=SEED)
    return [make_pipeline(StandardScaler(), svm), boosting]


def compare(name, X, truth, c):
    """Print one row of the table, and return AutoPU's F over the reference's."""
    X, new, truth, new_truth = train_test_split(
        X, truth, train_size=0.6, stratify=truth, random_state=SEED
    )
    y = hide_labels(truth, c, random_state=SEED)
    start = time.process_time()
    model = AutoPU(random_state=SEED).fit(X, y)
    seconds = time.process_time() - start
    eta = model.predict_proba(new)[:, 1]
    ece = np.abs(np.bincount((9.999 * eta).astype(int), eta - new_truth)).sum()
    f1 = f1_score(new_truth, eta > model.threshold_)
    full = max(f1_score(new_truth, m.fit(X, truth).predict(new)) for m in references(X))
    figures = (truth.mean(), model.prior_, ece / len(eta), f1, full)
    row = " ".join(f"{figure:6.3f}" for figure in figures)
    print(f"{name:<14}{len(y):>8,} {y.sum():>8,} {row} {seconds:6.1f}", flush=True)
    return f1 / full


def main():
    sizes = (2000,) if "--quick" in sys.argv else (2000, 200_000)
    print(f"{'':18}rows labelled  prior  found    ECE      F  all F  CPU s")
    with threadpool_limits(1):
        ratios = [compare(*task) for task in tasks(sizes)]
    mean, least = np.mean(ratios), min(ratios)
    print(f"F over the reference's: mean {mean:.3f} (target {LEAST_MEAN_RATIO})")
    print(f"F over the reference's: least {least:.3f} (target {LEAST_RATIO})")
    return int(mean < LEAST_MEAN_RATIO or least < LEAST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
