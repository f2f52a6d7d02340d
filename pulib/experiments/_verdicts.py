"""The rule that turns stored runs into checks, and checks into a verdict.

A check is one row of a table: what was compared, an estimate with its 95% interval, and
an outcome, which is "for", "against" or "unclear".
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from pulib.experiments._compare import mean_with_interval, paired_difference

TOLERANCE = 0.05  # how far apart two values of F may be, and still count as the same


def beats(
    runs: pd.DataFrame,
    pairs: Iterable[tuple[str, str]],
    by: str | Sequence[str],
    column: str = "f1",
) -> pd.DataFrame:
    """Check that the first method of each pair scores higher, in each group of runs."""
    return pd.concat(
        above_zero(paired_difference(runs, a, b, by, column), f"{a} − {b}")
        for a, b in pairs
    )


def above_zero(table: pd.DataFrame, what: str) -> pd.DataFrame:
    """For, if the whole interval is above zero; against, if it is all below."""
    return _checks(table, what, table["low"] > 0, table["high"] < 0)


def near_zero(table: pd.DataFrame, what: str) -> pd.DataFrame:
    """For, if the mean is within the tolerance; against, if no part of the interval is."""
    far = (table["low"] > TOLERANCE) | (table["high"] < -TOLERANCE)
    return _checks(table, what, table["mean"].abs() <= TOLERANCE, far)


def matches(runs: pd.DataFrame, paper: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Check our mean F against each of a paper's values."""
    both = runs.merge(paper[[*by, "f1"]], on=by, suffixes=("", "_paper"))
    gaps = both.assign(f1=both["f1"] - both["f1_paper"])
    return near_zero(mean_with_interval(gaps, by), "ours − paper")


def never(runs: pd.DataFrame, by: str, column: str, what: str) -> pd.DataFrame:
    """Check that something never happens: one case is enough to count against."""
    table = mean_with_interval(runs, by, column)
    return _checks(table, what, table["mean"] == 0, table["mean"] > 0)


def verdict(outcomes: pd.Series) -> str:
    """Give a claim's verdict from the outcomes of its checks."""
    n_for, n_against = (outcomes == "for").sum(), (outcomes == "against").sum()
    if outcomes.empty:
        return "cannot be tested"
    if n_against == 0 and 2 * n_for > len(outcomes):
        return "holds"
    if n_for == 0 or n_against > n_for:
        return "does not hold"
    return "holds in part"


def _checks(
    table: pd.DataFrame, what: str, is_for: pd.Series, is_against: pd.Series
) -> pd.DataFrame:
    where = table.index.to_frame().astype(str).agg(", ".join, axis=1)
    outcome = np.select([is_for, is_against], ["for", "against"], "unclear")
    checks = table.assign(what=what, where=where, outcome=outcome)
    return checks[["what", "where", "mean", "low", "high", "outcome"]].reset_index(
        drop=True
    )
