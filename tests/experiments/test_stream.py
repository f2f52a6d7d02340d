from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from pulib.datasets import make_documents
from pulib.experiments import Documents
from pulib.experiments._experiment import Task
from pulib.experiments._stream import STREAM
from pulib.experiments._workers import run_task

TASK = Task("toy", "topic", 0.5, 0, tuple(STREAM.methods))
FAST = replace(
    STREAM,
    methods={m: type(model)(C="auto", t=4) for m, model in STREAM.methods.items()},
)
DATA = make_documents(400, separation=0.5, random_state=0)
DAYS = np.arange(400).astype("datetime64[D]")


def run(X=DATA.X, truth=DATA.truth, dates=DAYS):
    return run_task(FAST, Documents("toy", X, {"topic": truth}, dates), TASK)


def by_batch(row, name):
    return [int(count) for count in row[f"batch_{name}"].split()]


@pytest.fixture(scope="module")
def rows():
    return run()


def test_f_is_pooled_over_every_batch_but_the_first(rows):
    for row in rows:
        assert by_batch(row, "seen") == list(range(40, 400, 40))
        hits, flagged, positives = (
            sum(by_batch(row, name)) for name in ("hits", "flagged", "positives")
        )
        assert positives == DATA.truth[40:].sum()
        assert row["f1"] == pytest.approx(2 * hits / (flagged + positives))


def test_only_the_frozen_model_keeps_one_size(rows):
    sizes = {row["method"]: set(by_batch(row, "kilobytes")) for row in rows}
    assert [method for method in sizes if len(sizes[method]) == 1] == ["Frozen SPUL"]


def test_neither_the_future_nor_the_order_of_the_file_moves_a_prediction(rows):
    # The last batch gets other counts, and words of its own. Then the file is reversed.
    future = sparse.csr_matrix(np.ones((40, 600), dtype=int))
    past = sparse.hstack([sparse.csr_matrix((360, 100), dtype=int), DATA.X[:360]])
    X = sparse.vstack([past, future], "csr")
    for row, other in zip(
        rows, run(X[::-1], DATA.truth[::-1], DAYS[::-1]), strict=True
    ):
        for name in ("hits", "flagged"):
            assert by_batch(row, name)[:-1] == by_batch(other, name)[:-1]


def test_a_corpus_with_no_dates_is_refused():
    assert "needs dates" in run(dates=None)[0]["error"]
