import pkgutil
import re
from importlib import import_module
from inspect import isfunction
from pathlib import Path

import pytest

import pulib

PAGE = Path(__file__).resolve().parents[2] / "book" / "reference.md"
LISTED = re.findall(r"automodule:: (\S+)", PAGE.read_text(encoding="utf-8"))


def test_every_public_name_is_in_a_listed_module():
    modules = [import_module(name) for name in LISTED]
    covered = {id(getattr(m, name)) for m in modules for name in m.__all__}
    for found in pkgutil.iter_modules(pulib.__path__):
        if found.name.startswith("_") or found.name in ("base", "cli"):
            continue  # the estimators' plumbing, and the commands, which have a page
        module = import_module(f"pulib.{found.name}")
        names = getattr(module, "__all__", [])
        assert [n for n in names if id(getattr(module, n)) not in covered] == []


@pytest.mark.parametrize("name", LISTED)
def test_every_public_function_and_estimator_has_an_example(name):
    module = import_module(name)
    public = [getattr(module, name) for name in module.__all__]
    usable = [v for v in public if isfunction(v) or hasattr(v, "fit")]
    assert [v.__name__ for v in usable if ">>>" not in (v.__doc__ or "")] == []
