"""The papers' empirical claims, each with the checks that would bear it out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd

from pulib.experiments._compare import mean_with_interval
from pulib.experiments._protocols import VERSUS
from pulib.experiments._results import load_published, load_results
from pulib.experiments._tables import with_both_readings
from pulib.experiments._tasks import PAIRS, TABLE_1
from pulib.experiments._verdicts import (
    above_zero,
    beats,
    matches,
    near_zero,
    never,
    verdict,
)

Load = Callable[[str], pd.DataFrame]

_SPULS = ("Global SPUL", "Local SPUL")
_OLDER = ("Spy-EM", "Roc-SVM")
_SPULS_WIN = list(product(_SPULS, ("LELC", *_OLDER)))
_NINE = [category for _, category in TABLE_1]
_PAIRED = [category for _, category in PAIRS]


@dataclass(frozen=True)
class _Claim:
    name: str
    section: str
    text: str
    checks: Callable[[Load], pd.DataFrame] | None = None  # None: no numbers to test


def _singles(load: Load, name: str = "spul") -> pd.DataFrame:
    runs = load(name)
    return runs[~runs["category"].str.contains(VERSUS)]


def _table_1(load: Load) -> pd.DataFrame:
    runs = load("spul")
    return runs[runs["category"].isin(_NINE + _PAIRED)]


def _other_28(load: Load) -> pd.DataFrame:
    runs = _singles(load)
    return runs[~runs["category"].isin(_NINE)]


def _table_2_order(load: Load) -> pd.DataFrame:
    runs = _singles(load)
    return pd.concat(
        beats(
            runs[runs["corpus"] == corpus],
            pairwise(table.sort_values("f1", ascending=False)["method"]),
            "corpus",
        )
        for corpus, table in load_published("spul_table2").groupby("corpus")
    )


def _rises_with_g(load: Load) -> pd.DataFrame:
    runs = load("figure2").sort_values("setting")
    step = runs.groupby(["method", "repeat"])["f1"].diff()
    steps = runs.assign(f1=step).dropna(subset="f1")
    table = mean_with_interval(steps, ["method", "setting"])
    return above_zero(table, "F − F at the g before")


def _weights_in_range(load: Load) -> pd.DataFrame:
    runs = _singles(load).query("method == 'Global SPUL' and n_ambiguous > 0")
    share = (runs["n_clipped"] + runs["n_undefined"]) / runs["n_ambiguous"]
    return never(runs.assign(share=share), "corpus", "share", "share outside [0, 1]")


def _ablation(pairs: list[tuple[str, str]], load: Load) -> pd.DataFrame:
    return beats(load("ablations"), pairs, "category")


def _bpr_order(
    corpus: str, p: float, order: tuple[str, ...], load: Load
) -> pd.DataFrame:
    runs = load("bpr")
    chosen = runs[(runs["corpus"] == corpus) & (runs["setting"] == p)]
    return beats(chosen, pairwise(order), "corpus")


def _bpr_values(average: bool, load: Load) -> pd.DataFrame:
    paper = load_published("bpr_table1")
    by = (
        ["corpus", "method", "setting"]
        if average
        else ["category", "method", "setting"]
    )
    return matches(load("bpr"), paper[(paper["category"] == "average") == average], by)


def _good_b(load: Load) -> pd.DataFrame:
    runs = load("bpr").query("method == 'B-Pr'")
    gaps = runs.assign(f1=runs["f1"] - runs["f1_oracle_cut"])
    return near_zero(
        mean_with_interval(gaps, ["corpus", "setting"]), "chosen − oracle b"
    )


def _bpr_is_fast(load: Load) -> pd.DataFrame:
    rivals = product(("PEBL", "RC-SVM", "Spy-EM", "W-LR"), ["B-Pr"])
    runs = load("beyond")  # a ratio of times outlasts a change in the machine's speed
    return beats(runs.assign(log=np.log(runs["seconds"])), rivals, "corpus", "log")


# fmt: off
_CLAIMS = (
    _Claim("S0", "Abstract", "On average, both SPULs beat the baselines on each corpus.",
           lambda load: beats(_singles(load), _SPULS_WIN, "corpus")),
    _Claim("S1", "Table 1", "Both SPULs beat all three baselines on each listed task.",
           lambda load: beats(_table_1(load), _SPULS_WIN, "category")),
    _Claim("S2", "§5.3", "They do so on the other 28 tasks too.",
           lambda load: beats(_other_28(load), _SPULS_WIN, "category")),
    _Claim("S3", "§5.3", "Global SPUL beats Local SPUL on every task.",
           lambda load: beats(load("spul"), [_SPULS], "category")),
    _Claim("S4", "§5.3", "LELC beats Spy-EM and Roc-SVM, which always come last.",
           lambda load: beats(load("spul"), product(["LELC"], _OLDER), "category")),
    _Claim("S5", "Table 2", "On each corpus, the five methods rank as printed.",
           _table_2_order),
    _Claim("S6", "Table 1", "F on each listed task is as printed.",
           lambda load: matches(
               _table_1(load),
               with_both_readings(load_published("spul_table1")),
               ["category", "method"])),
    _Claim("S7", "Table 2", "F on each corpus is as printed.",
           lambda load: matches(
               _singles(load), load_published("spul_table2"), ["corpus", "method"])),
    _Claim("S8", "Figure 2", "Every method's F rises with g.", _rises_with_g),
    _Claim("S9", "Figure 2", "Both SPULs stay above the baselines at every g.",
           lambda load: beats(load("figure2"), _SPULS_WIN, "setting")),
    _Claim("S10", "Figure 2", "The curves have the values drawn."),
    _Claim("S11", "§1, §5.3", "Training on the ambiguous rows beats leaving them out.",
           partial(_ablation, [("Global SPUL", "Ambiguous left out, searched")])),
    _Claim("S12", "§5.3", "Soft weights are why SPUL beats LELC.",
           partial(_ablation, list(product(_SPULS, ["LELC, searched"])))),
    _Claim("S13", "§5.3", "The gain comes from what the weights say about each row.",
           partial(_ablation, list(product(_SPULS, ["Halves, searched"])))),
    _Claim("S14", "§3", "The similarity weights lie between 0 and 1.", _weights_in_range),
    _Claim("S15", "§2.1", "A one-class SVM does worse than methods that use U.",
           lambda load: beats(
               load("beyond"),
               product(("LELC", *_OLDER), ["One-class SVM"]),
               "corpus")),
    _Claim("B1", "§4.1", "Reuters, p = 0.55: B-Pr > RC-SVM > PEBL.",
           partial(_bpr_order, "reuters", 0.55, ("B-Pr", "RC-SVM", "PEBL"))),
    _Claim("B2", "§4.1", "Reuters, p = 0.85: RC-SVM > B-Pr > PEBL.",
           partial(_bpr_order, "reuters", 0.85, ("RC-SVM", "B-Pr", "PEBL"))),
    _Claim("B3", "Table 1", "The average F is as printed.", partial(_bpr_values, True)),
    _Claim("B4", "Table 1", "F on each topic is as printed.", partial(_bpr_values, False)),
    _Claim("B5", "§4.2", "Newsgroups, p = 0.3: B-Pr > W-LR > S-EM.",
           partial(_bpr_order, "newsgroups", 0.3, ("B-Pr", "W-LR", "Spy-EM"))),
    _Claim("B6", "§4.2", "Newsgroups, p = 0.7: B-Pr > W-LR > S-EM.",
           partial(_bpr_order, "newsgroups", 0.7, ("B-Pr", "W-LR", "Spy-EM"))),
    _Claim("B7", "Table 2", "F on Newsgroups is as printed."),
    _Claim("B8", "§3.2", "r²/Pr[f=1] finds a good b without knowing p.", _good_b),
    _Claim("B9", "§3.3, §5", "B-Pr is fast: it takes less time than its rivals.",
           _bpr_is_fast),
)
# fmt: on


def evidence(claim: str, folder: str | Path | None = None) -> pd.DataFrame:
    """List the checks behind one claim of the :func:`scorecard`.

    Parameters
    ----------
    claim : str
        Its name there, such as ``"S9"``.
    folder : path, optional
        Where ``pulib reproduce`` wrote its runs. By default, those stored with the book.

    Returns
    -------
    DataFrame
        One row for each check: ``what`` was compared and ``where``, its ``mean`` with
        the ``low`` and ``high`` ends of a 95% interval, and the ``outcome``, which is
        "for", "against" or "unclear".

    Examples
    --------
    >>> from pulib.experiments import evidence
    >>> len(evidence("S9"))  # two SPULs, three baselines, seven values of g
    42
    """
    claims = {c.name: c for c in _CLAIMS}
    if claim not in claims:
        raise ValueError(f"There is no claim {claim!r}; there are {', '.join(claims)}.")
    return _evidence(claims[claim], partial(load_results, folder=folder))


def scorecard(folder: str | Path | None = None) -> pd.DataFrame:
    """Give every empirical claim of the two papers a verdict, from the stored runs.

    A claim *holds* if most of its checks are for it and none is against. It *does not
    hold* if none is for it, or more are against than for. Otherwise it *holds in part*.
    One whose numbers are missing from our copy of the paper *cannot be tested*.

    Parameters
    ----------
    folder : path, optional
        Where ``pulib reproduce`` wrote its runs. By default, those stored with the book.

    Returns
    -------
    DataFrame
        One row for each claim, named S0, S1, … for SPUL and B1, B2, … for B-Pr.

    Examples
    --------
    >>> from pulib.experiments import scorecard
    >>> scorecard().columns.tolist()
    ['section', 'claim', 'for', 'unclear', 'against', 'verdict']
    """
    load = cache(partial(load_results, folder=folder))
    rows = {}
    for claim in _CLAIMS:
        outcomes = _evidence(claim, load)["outcome"]
        rows[claim.name] = {
            "section": claim.section,
            "claim": claim.text,
            **{o: int((outcomes == o).sum()) for o in ("for", "unclear", "against")},
            "verdict": verdict(outcomes),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def _evidence(claim: _Claim, load: Load) -> pd.DataFrame:
    if claim.checks is None:
        return pd.DataFrame(columns=["what", "where", "mean", "low", "high", "outcome"])
    return claim.checks(load).reset_index(drop=True)
