"""AutoPU's time and memory on 12,000 generated posts, and on ten times as many.

The posts have about as many distinct words each as those of 20 Newsgroups. Memory is
the most that Python and NumPy hold during the fit, beyond the posts themselves.
"""

import sys
import time
import tracemalloc

from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

from pulib import AutoPU
from pulib.datasets import make_documents

SIZES = (12_000, 120_000)
MOST_TIME_RATIO = 15
MOST_MEGABYTES = 2000


def posts(n_rows, seed):
    return make_documents(
        n_rows,
        prior=0.05,
        label_frequency=0.15,
        n_words=40_000,
        length=120,
        random_state=seed,
    )


def measure(n_rows):
    """Print one row of the table, and return its CPU seconds and megabytes."""
    data, new = posts(n_rows, 0), posts(5000, 1)
    tracemalloc.start()
    start = time.process_time()
    model = AutoPU(random_state=0).fit(data.X, data.y)
    seconds = time.process_time() - start
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    f1 = f1_score(new.truth, model.predict(new.X))
    print(f"{n_rows:>8,} {data.X.nnz:>11,} {seconds:6.1f} {megabytes:6.0f} {f1:6.3f}")
    return seconds, megabytes


def main():
    print("   posts     entries  CPU s     MB      F")
    with threadpool_limits(1):
        (small, _), (large, megabytes) = map(measure, SIZES)
    print(f"Time ratio: {large / small:.1f} (target: at most {MOST_TIME_RATIO})")
    print(f"Memory: {megabytes:.0f} MB (target: at most {MOST_MEGABYTES})")
    return int(large / small > MOST_TIME_RATIO or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
