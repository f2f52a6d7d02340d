"""The form that every chapter keeps, checked without running it."""

import ast
import re
import symtable
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
PATHS = sorted(ROOT.glob("notebooks/*.ipynb"))
every_chapter = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def cells(path, kind=None):
    found = nbformat.read(path, as_version=4).cells
    return [cell for cell in found if kind in (None, cell.cell_type)]


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


def exercises(path):
    """Map each exercise's (number, kind) to the cells that follow its heading."""
    found, current = {}, []
    for cell in cells(path):
        heading = re.search(r"^### Exercise (\S+) \((.+?)\)", cell.source, re.M)
        if heading:
            current = found[heading.groups()] = []
        current.append(cell)
    return found


def test_the_contents_list_every_page():
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    listed = {c["file"] for part in toc["parts"] for c in part["chapters"]}
    pages = [*PATHS, *ROOT.glob("book/*.md")]
    assert listed | {toc["root"]} == {f"{p.parent.name}/{p.stem}" for p in pages}


@every_chapter
def test_is_valid_and_holds_no_outputs(path):
    nbformat.validate(nbformat.read(path, as_version=4))
    for cell in cells(path, "code"):
        assert not cell.outputs
        assert cell.execution_count is None


@every_chapter
def test_opens_with_a_box_and_has_take_aways(path):
    text = prose(path)
    assert text.startswith("# ")
    box = re.search(r'<div class="admonition.*?</div>', text.split("\n## ")[0], re.S)
    assert box
    for label in ("Objectives", "Prerequisites", "Study time"):
        assert f"**{label}" in box[0]
    assert "\n## Take-aways" in text


@every_chapter
def test_uses_no_markup_that_jupyterlab_shows_raw(path):
    myst = r"\{[\w:-]+\}`|^(?:```|:::)+\s*\{|^\(\S+\)=$|\\newcommand|\\def\b"
    assert not re.findall(myst, prose(path), re.M)


@every_chapter
def test_every_exercise_has_a_folded_solution(path):
    found = exercises(path)
    assert len(found) >= (0 if "scorecard" in path.stem else 2)
    chapter = int(path.stem[:2])
    assert [n for n, _ in found] == [f"{chapter}.{i + 1}" for i in range(len(found))]
    for name, group in found.items():
        solutions = [cell for cell in group if tagged(cell, "solution")]
        assert solutions, name
        for cell in solutions:
            assert tagged(cell, "hide-cell") or cell.source.startswith("<details>"), (
                name
            )
    # The student's copy goes by the tag alone.
    for cell in cells(path):
        assert tagged(cell, "solution") or "<summary>Solution" not in cell.source


@every_chapter
def test_every_code_exercise_has_a_tested_check(path):
    module = f"chapter{path.stem[:2]}"
    for (number, kind), group in exercises(path).items():
        if kind != "in code":
            continue
        for tag in ("exercise", "solution"):
            code = "\n".join(cell.source for cell in group if tagged(cell, tag))
            assert re.search(rf'check\(\s*"{number}"', code), (number, tag)
        assert number in import_module(f"pulib.exercises._{module}").CHECKS
        tests = ROOT / "tests" / "exercises" / f"test_{module}.py"
        assert f'"{number}"' in tests.read_text(encoding="utf-8")


@every_chapter
def test_figures_have_alternative_text(path):
    for cell in cells(path, "code"):
        top_level = [n for n in ast.parse(cell.source).body if not hasattr(n, "name")]
        code = "\n".join(map(ast.unparse, top_level))
        if re.search(r"plt\.(subplots|subplot_mosaic|figure|show)\(", code):
            assert cell.metadata.get("mystnb", {}).get("image", {}).get("alt"), code


def global_names(table, top=True):
    """Return the global names that some code binds, and those that it reads."""
    symbols = [s for s in table.get_symbols() if top or s.is_global()]
    bound = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    read = {s.get_name() for s in symbols if s.is_referenced()}
    for child in table.get_children():
        read |= global_names(child, top=False)[1]
    return bound, read


@every_chapter
def test_nothing_depends_on_a_solution(path):
    code = {True: "", False: ""}
    for cell in cells(path, "code"):
        code[tagged(cell, "solution")] += cell.source + "\n"
    in_solutions, _ = global_names(symtable.symtable(code[True], path.name, "exec"))
    bound, read = global_names(symtable.symtable(code[False], path.name, "exec"))
    assert not read & (in_solutions - bound)


@pytest.mark.parametrize("path", PATHS[:7], ids=lambda path: path.stem)
def test_the_first_seven_chapters_mark_their_slides(path):
    marked = [cell for cell in cells(path) if "slideshow" in cell.metadata]
    assert len(marked) >= 8
    assert marked[0].source.startswith("# ")
    assert not any(tagged(cell, "solution") for cell in marked)


def test_the_book_has_at_least_five_sliders():
    code = "".join(cell.source for path in PATHS for cell in cells(path, "code"))
    assert code.count("plots.slider(") >= 5
