import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from pulib import PNSVM
from pulib.datasets import make_documents
from pulib.svm import fit_weighted_svm

# Words 0 and 1 are P's topic, word 2 is common to all, and words 3 and 4 are U's.
X = np.array(
    [
        [3, 1, 1, 0, 0],  # labelled
        [1, 3, 1, 0, 0],  # labelled
        [0, 0, 1, 9, 0],  # no core word
        [0, 0, 1, 9, 9],  # no core word
        [0, 0, 1, 0, 9],  # no core word
        [2, 2, 1, 0, 0],  # midway between the labelled rows
        [1, 1, 0, 40, 0],  # as rich in core words as P, but far from both centroids
    ]
)
Y = [1, 1, 0, 0, 0, 0, 0]


def test_the_sets_worked_by_hand_and_the_svm_that_leaves_out_the_rest():
    # z_P = (1, 1, 1, 0, 0) and z_U = (0, 0, 1, ½, 0), so P's words have H = (1, 1, 0).
    model = PNSVM(C=1, max_clusters=1, input_type="features", random_state=0).fit(X, Y)
    assert_array_equal(model.core_vocabulary_, [1, 1, 0, 0, 0])
    assert_array_equal(model.reliable_negatives_, [0, 0, 1, 1, 1, 0, 0])
    assert_array_equal(model.added_positives_, [0, 0, 0, 0, 0, 1, 0])
    assert not model.added_negatives_.any()
    svm = fit_weighted_svm(X[:6], [1, 1, 0, 0, 0, 1], [0, 0, 1, 1, 1, 0])
    assert_allclose(model.coef_[0], svm.coef)


def test_a_row_very_near_the_negatives_joins_them():
    rows = X.copy()
    rows[2:5, 3:] = [1, 0], [9, 0], [9, 7]  # their centroid now lies along word 3
    model = PNSVM(max_clusters=1, input_type="features", random_state=0).fit(rows, Y)
    assert_array_equal(np.flatnonzero(model.added_negatives_), [6])


def test_what_it_adds_to_each_class_belongs_there():
    data = make_documents(2000, label_frequency=0.1, separation=0.4, random_state=0)
    model = PNSVM(random_state=0).fit(data.X, data.y)
    assert model.added_positives_.any()
    assert data.truth[model.added_positives_].mean() > 0.95
    assert data.truth[model.reliable_negatives_ | model.added_negatives_].mean() < 0.1


def test_an_empty_labelled_row_does_not_wipe_out_the_negatives():
    model = PNSVM(max_clusters=1, random_state=0).fit([*X, [0] * 5], [*Y, 1])
    assert_array_equal(np.flatnonzero(model.reliable_negatives_), [2, 3, 4])
