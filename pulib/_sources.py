"""Where the book's sources and stored runs are."""

from pathlib import Path


def book_root() -> Path:
    """Return the folder that holds ``book/``, ``notebooks/`` and ``data/``.

    A wheel carries them inside the package; in a checkout they stand beside it.
    """
    package = Path(__file__).resolve().parent
    packed = package / "_book"
    return packed if packed.is_dir() else package.parent
