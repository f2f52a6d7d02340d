"""Sphinx extension: keep the API reference to pulib's own names."""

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


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-skip-member", skip_foreign_member)
    return {"parallel_read_safe": True}
