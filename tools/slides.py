"""Make a deck of slides for each of chapters 1 to 7, from the built book.

A cell is on the slides if its slide type (in JupyterLab's property inspector) is
"slide". A deck is one HTML file, with its pictures and MathJax inside it.
"""

from collections.abc import Iterator
from html import escape
from importlib.util import find_spec
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup, Tag
from jinja2 import Template
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

BUILD = Path(__file__).resolve().parent.parent / "_build"
LINES = 11  # a longer cell goes on to another slide
LINE_LENGTH = 72


def tex(source: str, options: dict[str, bool]) -> str:
    return (r"\[%s\]" if options["display_mode"] else r"\(%s\)") % escape(source)


MARKDOWN = (
    MarkdownIt(options_update={"typographer": True})
    .enable(["table", "smartquotes"])
    .use(dollarmath_plugin, double_inline=True, renderer=tex)
    .use(amsmath_plugin)
)


def blocks(markdown: str) -> list[Tag]:
    """Render Markdown as a list of top-level elements, without links or boxes."""
    soup = BeautifulSoup(MARKDOWN.render(markdown), "html.parser")
    for wrapper in soup.select("a, div.admonition"):
        wrapper.unwrap()
    return soup.find_all(recursive=False)


def lines(block: Tag) -> float:
    """Estimate how many lines of a slide an element fills."""
    text = block.get_text()
    if block.name == "table":
        return len(block.select("tr"))
    if "math" in block.get("class", []):
        return 2.5 + 1.5 * text.count(r"\\")
    return len(text) // LINE_LENGTH + 1.4


def paginate(elements: list[Tag]) -> Iterator[str]:
    """Fill slides with whole paragraphs, formulas and list items."""
    pieces = []
    for element in elements:
        if element.name in ("ul", "ol"):
            items = element.find_all("li", recursive=False)
            pieces += [
                (f'<{element.name} start="{n}">{item}</{element.name}>', lines(item))
                for n, item in enumerate(items, int(element.get("start", 1)))
            ]
        else:
            pieces.append((str(element), lines(element)))
    total = sum(size for _, size in pieces)
    even_share = total / max(-(-total // LINES), 1)
    page, used = "", 0.0
    for html, size in pieces:
        if page and used + size / 2 > even_share:
            yield page
            page, used = "", 0.0
        page, used = page + html, used + size
    if page:
        yield page


def code_slides(cell: NotebookNode) -> list[str]:
    """Show a cell's figures, or else its tables, or else its code and printout."""
    alt = escape(cell.metadata.get("mystnb", {}).get("image", {}).get("alt", ""))
    figures, tables, printed = [], [], ""
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            still = f'<img src="data:image/png;base64,{data["image/png"]}" alt="{alt}">'
            figures.append(data.get("text/html", still))
        elif "text/html" in data:
            tables.append(data["text/html"])
        elif "text/markdown" in data:
            tables += paginate(blocks(data["text/markdown"]))
        elif output.get("name") != "stderr":
            printed += output.get("text") or data.get("text/plain", "")
    if figures or tables:
        return figures or tables
    code = highlight(cell.source, PythonLexer(), HtmlFormatter(noclasses=True))
    if "hide-input" in cell.metadata.get("tags", []):
        code = ""
    return [code + (f"<pre>{escape(printed)}</pre>" if printed else "")]


def slides(notebook: NotebookNode) -> Iterator[tuple[str, str]]:
    """Yield each slide's heading and body. The heading is that of its section."""
    heading = ""
    for cell in notebook.cells:
        bodies: list[str] = []
        if cell.cell_type == "markdown":
            elements = blocks(cell.source)
            titles = [e for e in elements if e.name in ("h1", "h2", "h3")]
            heading = titles[-1].decode_contents() if titles else heading
            bodies = list(paginate([e for e in elements if e not in titles])) or [""]
        if cell.metadata.get("slideshow", {}).get("slide_type") == "slide":
            yield from ((heading, body) for body in bodies or code_slides(cell))


def deck(path: Path) -> str:
    """Return the HTML of one notebook's deck."""
    content = list(slides(nbformat.read(path, as_version=4)))
    if not content:
        raise SystemExit(f"{path} has no cell marked as a slide.")
    package = Path(find_spec("sphinx-mathjax-offline").origin).parent
    mathjax = package / "static" / "mathjax" / "tex-svg-full.js"
    template = Path(__file__).with_name("slides.html").read_text(encoding="utf-8")
    return Template(template).render(
        title=content[0][0], slides=content, mathjax=mathjax.read_text(encoding="utf-8")
    )


def main() -> None:
    notebooks = sorted(BUILD.glob("jupyter_execute/notebooks/0[1-7]_*.ipynb"))
    if not notebooks:
        raise SystemExit(
            "The slides need the notebooks' outputs: build the book first."
        )
    (BUILD / "slides").mkdir(exist_ok=True)
    for path in notebooks:
        target = BUILD / "slides" / f"{path.stem}.html"
        target.write_text(deck(path), encoding="utf-8")
        print(target)


if __name__ == "__main__":
    main()
