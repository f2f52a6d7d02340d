import os
import pickle
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from pulib import datasets
from pulib.datasets import Corpus
from pulib.datasets._catalogue import CORPORA


@pytest.fixture
def parse(tar, tmp_path):
    def parse(name, files):
        (tmp_path / "archive").write_bytes(tar(files))
        return CORPORA[name].parse(tmp_path / "archive")

    return parse


def test_reuters_keeps_the_modapte_top_ten_in_order_of_id(parse, story):
    corpus = parse(
        "reuters",
        {
            "reut2-001.sgm": story(10, "grain wheat grain cocoa")
            + story(11, "cocoa")
            + story(12, split='TOPICS="NO" LEWISSPLIT="TRAIN"')
            + story(13, split='TOPICS="YES" LEWISSPLIT="NOT-USED"'),
            "reut2-000.sgm": story(9, split='TOPICS="YES" LEWISSPLIT="TEST"'),
            "README.txt": story(1),
            "._reut2-000.sgm": story(2),
        },
    )
    assert corpus.categories == ("earn", "grain", "wheat")  # "ship" is among the places
    assert corpus.is_in("grain").tolist() == [False, True]


@pytest.mark.parametrize(
    ("sgml", "title", "text"),
    [
        (
            "<TEXT>&#2;\n<TITLE>A &lt;B> &amp; C</TITLE><DATELINE>ROME -</DATELINE>"
            "<BODY>Caf\xe9 sold.\n&#3;</BODY></TEXT>",
            "A <B> & C",
            "A <B> & C\nCafé sold.",
        ),
        (
            '<TEXT TYPE="BRIEF">&#2;***<TITLE>OIL UP\n</TITLE>Blah blah.&#3;</TEXT>',
            "OIL UP",
            "OIL UP",
        ),
        ('<TEXT TYPE="UNPROC">&#2;\nRATES\n 5 pct&#3;\n</TEXT>', "", "RATES\n 5 pct"),
    ],
)
def test_reuters_texts(parse, story, sgml, title, text):
    corpus = parse("reuters", {"reut2-000.sgm": story(1, text=sgml)})
    assert (corpus.titles, corpus.texts) == ([title], [text])


@pytest.mark.parametrize(
    ("written", "date"),
    [
        (" 3-MAR-1987  09:15:05.40", "1987-03-03T09:15:05"),
        ("27-MAR-1987 00:02:59.13&#5;&#5;&#5;RM", "1987-03-27T00:02:59"),
        ("31-MAR-1987 605:12:19.12", "1987-03-31T00:00:00"),
        ("31-FEB-1987 10:00:00.00", "NaT"),
        ("", "NaT"),
    ],
)
def test_reuters_dates(parse, story, written, date):
    corpus = parse("reuters", {"reut2-000.sgm": story(1, date=written)})
    assert str(corpus.dates[0]) == date


def test_newsgroups_lose_their_headers_and_nothing_else(parse):
    corpus = parse(
        "newsgroups",
        {
            "20_newsgroups/sci.med/10": "Newsgroups: sci.med\n\nOne.\n\nNa\xefve\n",
            "20_newsgroups/sci.med/9": "Newsgroups: sci.med\n",
            "./20_newsgroups/rec.autos/10": "Newsgroups: rec.autos\r\n\r\nCars.\r\n",
        },
    )
    assert corpus.texts == ["Cars.", "", "One.\n\nNaïve"]
    assert corpus.is_in("sci.med").tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("Date: Mon\nContent-type: text/html\n\n<h1>A</h1>B &amp; C", "A B & C"),
        ("WWW Alert:  Redirection\nServer: Apache\n\nMoved", "Moved"),
        ("<title>No headers</title>\n\nOffice: 12", "No headers Office: 12"),
        ("Server: x\n\nOffice: 12\n", "Office: 12"),
        ("<script>f()</script><style>p {}</style><!-- note -->Kept", "Kept"),
        ("<!-- shut -->One <!-- never shut >two", "One two"),
        ("<title>Never shut<a href=x>link</a>", "Never shut link"),
        ("<frameset><noframes><b>Old</b> browser</noframes></frameset>", "Old browser"),
        ("Server: x", ""),
    ],
)
def test_webkb_texts(parse, page, text):
    assert parse("webkb", {"webkb/staff/misc/http:^^a^": page}).texts == [text]


@pytest.mark.parametrize("colon", [":", "_"])
def test_webkb_order_is_the_same_with_either_spelling_of_the_names(parse, colon):
    pages = {f"webkb/staff/misc/a{colon}80": "colon", "webkb/staff/misc/a^b": "caret"}
    assert parse("webkb", pages).texts == ["caret", "colon"]


def test_corpus_names_its_categories_and_pickles():
    corpus = pickle.loads(pickle.dumps(Corpus("toy", ["x", "y"], ["oil", ["gas"]])))
    assert corpus.is_in("oil").tolist() == [True, False]
    with pytest.raises(ValueError, match=r"no category 'coal'\. It has: gas, oil"):
        corpus.is_in("coal")
    with pytest.raises(ValueError, match="2 texts but labels for 1"):
        Corpus("toy", ["x", "y"], ["oil"])


@pytest.mark.parametrize(
    ("name", "empty", "digest"),
    [
        ("reuters", 0, "d3d27ae7e615"),
        ("newsgroups", 41, "45288148046f"),
        ("webkb", 0, "3f8706da8c42"),
    ],
)
def test_the_real_texts_are_those_behind_the_stored_runs(name, empty, digest):
    folder = os.environ.get("PULIB_DATA")
    if not folder or not Path(folder, CORPORA[name].filename).is_file():
        pytest.skip("the corpus is not in PULIB_DATA")
    corpus = getattr(datasets, f"load_{name}")()
    assert corpus.texts.count("") == empty
    assert sha256("\0".join(corpus.texts).encode()).hexdigest()[:12] == digest
    if name == "reuters":
        assert (corpus.dates.astype("datetime64[Y]") == np.datetime64("1987")).all()
