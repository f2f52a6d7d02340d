"""Choosing SPUL's four costs, for which the paper gives a range and no rule."""

from collections.abc import Callable
from functools import cache

from pulib.methods._spul_steps import Costs

_EXPONENTS = (-5, -3, -1, 1, 3, 5)
# Labelled rows are few and certain, so they start dear. The other groups start cheap.
_START = (3, -1, -3, -1)
_ORDER = (2, 1, 3, 0)  # C3, C2, C4, C1: the ambiguous rows first


def search_costs(score: Callable[[Costs], float], unit: float = 1.0) -> Costs:
    """Maximise ``score`` over 2⁻⁵ … 2⁵, one cost at a time.

    One sweep tries 21 of the range's 14,641 settings. A cost moves only for a strictly
    better score.
    """

    def costs(exponents: tuple[int, ...]) -> Costs:
        C1, C2, C3, C4 = (unit * 2.0**e for e in exponents)
        return C1, C2, C3, C4

    @cache
    def value(exponents: tuple[int, ...]) -> float:
        return score(costs(exponents))

    best: tuple[int, ...] = _START
    for i in _ORDER:
        others = [(*best[:i], e, *best[i + 1 :]) for e in _EXPONENTS]
        best = max([best, *others], key=value)
    return costs(best)
