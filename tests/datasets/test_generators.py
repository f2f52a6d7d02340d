from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from scipy.stats import multinomial, multivariate_normal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB

from pulib.datasets import hide_labels, make_blobs, make_documents
from pulib.datasets._generators import _topics

either = pytest.mark.parametrize("make", [make_blobs, make_documents])


@either
def test_counts_are_exact_and_only_positives_are_labelled(make):
    data = make(200, prior=0.25, label_frequency=0.3, random_state=0)
    assert (data.truth.dtype, data.truth.sum(), data.y.sum()) == (bool, 50, 15)
    assert data.truth[data.y == 1].all()
    with pytest.raises(FrozenInstanceError):
        data.y = data.truth


@either
@pytest.mark.parametrize("seed", [int, np.random.RandomState, np.random.default_rng])
def test_the_seed_decides_everything(make, seed):
    first, again, other = (make(50, random_state=seed(n)) for n in (1, 1, 2))
    assert (first.X != again.X).sum() == 0 and (first.y == again.y).all()
    assert (first.X != other.X).sum() > 0


@either
def test_the_posterior_is_calibrated(make):
    data = make(40_000, prior=0.2, random_state=0)
    bins = np.digitize(data.posterior, [0.05, 0.3, 0.7, 0.95])
    for k in range(5):
        chance, truth = data.posterior[bins == k], data.truth[bins == k]
        assert abs(truth.sum() - chance.sum()) < 4 * np.sqrt(chance @ (1 - chance))


@either
def test_with_no_separation_the_posterior_is_the_prior(make):
    assert make(20, separation=0).posterior == pytest.approx(0.3)


def test_blob_posterior_is_bayes_rule():
    data = make_blobs(50, prior=0.2, separation=3, n_features=3, random_state=0)
    positive = 0.2 * multivariate_normal([1.5, 0, 0]).pdf(data.X)
    negative = 0.8 * multivariate_normal([-1.5, 0, 0]).pdf(data.X)
    assert data.posterior == pytest.approx(positive / (positive + negative))


def test_document_posterior_is_bayes_rule():
    data = make_documents(20, prior=0.2, n_words=30, length=10, random_state=0)
    for row, posterior in zip(data.X.toarray(), data.posterior, strict=True):
        chances = [multinomial.pmf(row, row.sum(), p) for p in _topics(30, 0.2)]
        assert posterior == pytest.approx(chances[0] / sum(chances))  # equal shares


@pytest.mark.parametrize("bias", [-1, 0, 2])
def test_bias_is_the_slope_of_the_log_odds_of_a_label(bias):
    data = make_blobs(30_000, bias=bias, random_state=0)
    fit = LogisticRegression().fit(data.X[data.truth], data.y[data.truth])
    assert fit.coef_[0] == pytest.approx([bias, 0], abs=0.12)
    assert data.y.sum() == 3600
    assert (data.X == make_blobs(30_000, random_state=0).X).all()


def test_documents_are_zipf_like_counts():
    X = make_documents(5000, length=40, random_state=0).X
    assert (X.format, X.dtype.kind, X.has_canonical_format) == ("csr", "i", True)
    assert X.sum(axis=1).min() >= 1
    assert X.sum() / 5000 == pytest.approx(40, rel=0.03)
    totals = np.sort(np.asarray(X.sum(axis=0)).ravel())[::-1]
    assert -1.2 < np.polyfit(np.log(np.arange(1, 501)), np.log(totals), 1)[0] < -0.8


def test_documents_can_be_learnt_across_seeds_but_not_perfectly():
    train, test = make_documents(random_state=0), make_documents(5000, random_state=1)
    learnt = f1_score(
        test.truth, MultinomialNB().fit(train.X, train.truth).predict(test.X)
    )
    assert 0.85 < learnt < f1_score(test.truth, test.posterior > 0.5) < 0.98


@pytest.mark.parametrize("seed", range(10))
def test_hidden_labels_are_exact_and_nested(seed):
    truth = np.random.default_rng(seed).random(97) < 0.4
    fewer = np.zeros(97)
    for c in (0.001, 0.15, 0.5, 0.85, 1):
        y = hide_labels(truth, c, random_state=seed)
        assert y.sum() == max(1, round(c * truth.sum()))
        assert (fewer <= y).all() and (y <= truth).all()
        fewer = y


def test_every_positive_is_as_likely_to_be_labelled():
    rng = np.random.RandomState(0)
    ys = [hide_labels([1, 0, 1, 1, 1], 0.25, random_state=rng) for _ in range(2000)]
    assert np.mean(ys, axis=0) == pytest.approx([0.25, 0, 0.25, 0.25, 0.25], abs=0.04)


@pytest.mark.parametrize("truth", [[], [0, 0], [1, -1], [[1, 0]], ["a"], [1, np.nan]])
def test_bad_truth_is_refused(truth):
    with pytest.raises(ValueError, match="truth"):
        hide_labels(truth, 0.5)


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (make_blobs, "n_samples", 1),
        (make_blobs, "n_samples", 1e3),
        (make_blobs, "prior", 1),
        (make_blobs, "prior", "0.3"),
        (make_blobs, "label_frequency", 0),
        (make_blobs, "separation", -1),
        (make_blobs, "bias", np.nan),
        (make_blobs, "n_features", 0),
        (make_blobs, "random_state", -1),
        (make_documents, "label_frequency", 40),
        (make_documents, "separation", 4),
        (make_documents, "length", np.inf),
        (make_documents, "n_words", 1),
    ],
)
def test_a_bad_argument_is_named(make, name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        make(**{name: value})
