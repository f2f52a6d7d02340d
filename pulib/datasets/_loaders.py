"""The three corpora of the papers."""

import os
from pathlib import Path

from pulib.datasets._catalogue import CORPORA
from pulib.datasets._corpus import Corpus


def _load(name: str) -> Corpus:
    archive = CORPORA[name]
    return archive.read(Path(os.environ.get("PULIB_DATA", "")) / archive.filename)


def load_reuters(*, fallback: bool = False) -> Corpus:
    """Load the 9,035 ModApte stories of the ten largest Reuters-21578 topics."""
    return _load("reuters")


def load_newsgroups() -> Corpus:
    """Load 20 Newsgroups."""
    return _load("newsgroups")


def load_webkb() -> Corpus:
    """Load WebKB."""
    return _load("webkb")
