"""A B-Pr fit, with its input checks and its choice of b, against MultinomialNB's.

The documents are generated, and their counts are whole numbers, as CountVectorizer
gives them. Each time is the least of several, in CPU seconds.

    python benchmarks/bpr_speed.py
"""

import sys
import time

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from pulib import BiasedPrTFIDF
from pulib.datasets import make_documents

SIZES = (50_000, 100_000, 200_000)
MOST_RATIO = 3  # to naive Bayes, at the largest size
MOST_GROWTH = 1.5  # of the time per document, from the smallest size to the largest


def seconds(model, X, y) -> float:
    start = time.process_time()
    model.fit(X, y)
    return time.process_time() - start


def main() -> bool:
    data = make_documents(SIZES[-1], n_words=30_000, length=100, random_state=0)
    models = [BiasedPrTFIDF(random_state=0), MultinomialNB()]
    per_document = []
    print("Documents  Stored counts     B-Pr  MultinomialNB  Ratio")
    for n in SIZES:
        X, y = data.X[:n].astype(np.int64), data.y[:n]
        turns = [[seconds(model, X, y) for model in models] for _ in range(9)]
        ours, theirs = np.min(turns, axis=0)
        ratio = ours / theirs
        per_document.append(ours / n)
        print(f"{n:9,}  {X.nnz:13,}  {ours:5.3f} s  {theirs:11.3f} s  {ratio:5.2f}")
    growth = per_document[-1] / per_document[0]
    print(f"Ratio at {SIZES[-1]:,}: {ratio:.2f} (target: at most {MOST_RATIO})")
    print(f"Growth in time per document: {growth:.2f} (target: at most {MOST_GROWTH})")
    return ratio <= MOST_RATIO and growth <= MOST_GROWTH


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
