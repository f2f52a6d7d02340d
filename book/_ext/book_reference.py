"""Sphinx extension: fit autodoc to pulib's names and docstrings."""

import re
from typing import Any

from sphinx.application import Sphinx


def skip_foreign_member(
    app: Sphinx, what: str, name: str, member: Any, skip: bool, options: Any
) -> bool | None:
    """Leave scikit-learn's and Python's own methods out of the API reference."""
    if what == "module":
        return True if name.startswith("_") else None
    owner = getattr(getattr(member, "fget", member), "__module__", None) or ""
    return None if owner.startswith("pulib") else True


def keep_bars(
    app: Sphinx, what: str, name: str, member: Any, options: Any, lines: list[str]
) -> None:
    """Let |P| in a docstring be the size of P, not a reStructuredText substitution."""
    for i, line in enumerate(lines):
        if not line.lstrip().startswith((">>>", "...")):
            lines[i] = re.sub(r"(`+.*?`+)|\|\w+\|", lambda m: m[1] or "\\" + m[0], line)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-skip-member", skip_foreign_member)
    app.connect("autodoc-process-docstring", keep_bars)
    return {"parallel_read_safe": True}
