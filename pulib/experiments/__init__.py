"""The papers' protocols, our stored runs, and the verdicts that follow from them."""

from pulib.experiments._claims import evidence, scorecard
from pulib.experiments._compare import mean_with_interval, paired_difference
from pulib.experiments._protocols import Documents, Split, count_words, spul_split
from pulib.experiments._results import load_published, load_results

__all__ = [
    "Documents",
    "Split",
    "count_words",
    "evidence",
    "load_published",
    "load_results",
    "mean_with_interval",
    "paired_difference",
    "scorecard",
    "spul_split",
]
