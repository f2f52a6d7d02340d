"""The papers' protocols, our stored runs, and the verdicts that follow from them."""

from pulib.experiments._protocols import Documents, Split, count_words, spul_split
from pulib.experiments._results import load_published, load_results

__all__ = [
    "Documents",
    "Split",
    "count_words",
    "load_published",
    "load_results",
    "spul_split",
]
