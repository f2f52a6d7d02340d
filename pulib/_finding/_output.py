"""Writing results: never over an input, never in part, and never as a formula."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd

DECIMALS = 6

_FORMULA = re.compile(r"[\s\x00-\x1f\u200b\ufeff]*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[+-]?[0-9.,]+([eE][+-]?[0-9]+)?%?|-+")
# Some spreadsheets also split at semicolons and tabs, unless these are within quotes.
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')


def as_inert(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would take for a formula.

    >>> [as_inert(cell) for cell in ("=1+1", "-2+3", "-2.5", "007")]
    ["'=1+1", "'-2+3", '-2.5', '007']
    """
    return (
        f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
    )


def csv_lines(ranked: pd.DataFrame) -> Iterator[str]:
    """Yield the ranked table as comma-separated lines."""
    yield _line(ranked.columns)
    for name, probability, *rest in ranked.itertuples(index=False, name=None):
        yield _line([name, f"{probability:.{DECIMALS}f}", *map(str, rest)])


def _line(cells: Iterable[str]) -> str:
    quoted = (
        '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
        for cell in map(as_inert, cells)
    )
    return ",".join(quoted) + "\n"


def check_outputs(outputs: Mapping[str, Path], inputs: Sequence[Path]) -> None:
    """Refuse, before any work, an output that would do harm or cannot be written."""
    seen: list[Path] = []
    for option, given in outputs.items():
        path, about = _resolved(given), f"{option} {given}"
        for source in inputs:
            if _same(path, source):
                raise ValueError(f"{about} is an input. Choose another name.")
            if source.is_dir() and (
                _is_under(given, source) or _is_linked(path, source)
            ):
                raise ValueError(
                    f"{about} is in the input folder {source}. Choose a place outside it."
                )
        if any(_same(path, other) for other in seen):
            raise ValueError("--out and --report name the same file.")
        seen.append(path)
        if str(given) == "-" or (given.exists() and not path.is_file()):
            raise ValueError(f"{about} is a folder or a device. Name a file.")
        if path.suffix.lower() in (".xlsx", ".xls"):
            ending = ".html" if option == "--report" else ".csv"
            raise ValueError(f"{about} would not be a workbook. Use {ending}.")
        if not path.parent.is_dir():
            raise FileNotFoundError(f"{about}: there is no folder {given.parent}.")
        with _naming(given), _scratch(path) as scratch:
            scratch.touch()
            if path.exists():  # read-only, or held open by Excel on Windows
                path.open("r+b").close()


def write_whole(contents: Mapping[Path, Iterable[str]]) -> None:
    """Write each file beside its place, and move them in only when all are complete."""
    with ExitStack() as stack:
        ready = []
        for given, lines in contents.items():
            path = _resolved(given)
            with _naming(given):
                scratch = stack.enter_context(_scratch(path))
                with scratch.open(
                    "w", encoding="utf-8", errors="backslashreplace", newline=""
                ) as file:
                    file.writelines(lines)
                    file.flush()
                    os.fsync(file.fileno())
                if path.exists():
                    shutil.copymode(path, scratch)
            ready.append((given, scratch, path))
        for given, scratch, path in ready:
            with _naming(given):
                os.replace(scratch, path)


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return _resolved(one) == _resolved(other)


def _is_under(path: Path, folder: Path) -> bool:
    places = (*_resolved(path).parents, *_resolved(path.parent).joinpath("_").parents)
    return any(_same(place, folder) for place in places)


def _is_linked(path: Path, folder: Path) -> bool:
    """Say whether a file in the folder is a link to ``path``."""
    return path.exists() and any(_same(path, member) for member in folder.rglob("*"))


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=".pulib-", dir=path.parent) as folder:
        yield Path(folder, path.name)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Name the user's file in an error, and not the scratch one."""
    try:
        yield
    except OSError as error:
        raise type(error)(f"Cannot write {path}: {error.strerror or error}.") from None
