"""The reader's own documents, from files as people save them."""

from pulib.datasets._files._documents import Documents, read_sides
from pulib.datasets._files._formats import FORMATS, Source
from pulib.datasets._files._table import Options, counted, listed

__all__ = [
    "FORMATS",
    "Documents",
    "Options",
    "Source",
    "counted",
    "listed",
    "read_sides",
]
