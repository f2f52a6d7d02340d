import importlib.util
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def toy():
    spec = importlib.util.spec_from_file_location(
        "toy", Path(__file__).with_name("toy.py")
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="session")
def whole(toy, tmp_path_factory):
    """The toy experiment's table, from one undisturbed run in one process."""
    folder = tmp_path_factory.mktemp("whole")
    runs = toy.run(folder)
    assert len(runs) == 36
    assert runs["f1"].nunique() > 20
    return (folder / "toy.csv").read_text()
