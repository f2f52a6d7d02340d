"""Learning from positive and unlabelled examples, as scikit-learn classifiers."""

from pulib._checks import PUWarning
from pulib._version import __version__
from pulib.methods._bpr import BiasedProbabilistic, BiasedPrTFIDF
from pulib.methods._spul import LELC, SPUL
from pulib.methods._spy_em import SpyEM
from pulib.methods._two_step import PEBL, RCSVM, SVMC, RocSVM
from pulib.methods._weighted_lr import WeightedLR

__all__ = [
    "LELC",
    "PEBL",
    "RCSVM",
    "SPUL",
    "SVMC",
    "BiasedPrTFIDF",
    "BiasedProbabilistic",
    "PUWarning",
    "RocSVM",
    "SpyEM",
    "WeightedLR",
    "__version__",
]
