"""Sphinx extension: print pandas's tables as tables, and fit every table to the page."""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

# About how many characters fill a line at each size of type, in points.
CHARACTERS = {9: 104, 8: 117, 7: 134, 6: 156, 5: 187}
PADDING = 3  # a column's margins, in characters
WRAP_AT = 28  # cells longer than this wrap before the type shrinks


class TablesFromHtml(SphinxPostTransform):
    """Offer LaTeX a real table, before myst-nb picks one form of each output."""

    default_priority = 3
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for output in list(self.document.findall(nodes.container)):
            if output.get("mime_type") != "text/html":
                continue
            table = BeautifulSoup(output.astext(), "html.parser").table
            if table is not None:
                form = nodes.container(mime_type="text/latex")
                if table.caption:
                    form += paragraph(table.caption.get_text())
                form += convert(table)
                output.replace_self(form)


def convert(table: Tag) -> nodes.table:
    """Turn an HTML table into docutils's, with merged cells split up."""
    head, body = grid(table.select("thead tr")), grid(table.select("tbody tr"))
    columns = max(map(len, head + body))
    group = nodes.tgroup(cols=columns)
    group += [nodes.colspec(colwidth=1) for _ in range(columns)]
    for part, rows in ((nodes.thead(), head), (nodes.tbody(), body)):
        for texts in rows:
            cells = texts + [""] * (columns - len(texts))
            part += nodes.row("", *(nodes.entry("", *paragraph(t)) for t in cells))
        if rows:
            group += part
    return nodes.table("", group)


def grid(rows: list[Tag]) -> list[list[str]]:
    cells: list[dict[int, str]] = [{} for _ in rows]
    for i, row in enumerate(rows):
        for cell in row.find_all(["th", "td"]):
            j = min(set(range(len(cells[i]) + 1)) - set(cells[i]))
            for below in cells[i : i + int(cell.get("rowspan", 1))]:
                below.update({j + k: "" for k in range(int(cell.get("colspan", 1)))})
            cells[i][j] = cell.get_text().strip()
    return [[row[j] for j in sorted(row)] for row in cells]


def paragraph(text: str) -> list[nodes.paragraph]:
    """Return the text with its $formulas$ as one paragraph, or as none if empty."""
    pieces = [
        nodes.math(piece, piece) if i % 2 else nodes.Text(piece)
        for i, piece in enumerate(re.split(r"\$([^$]+)\$", text))
    ]
    return [nodes.paragraph("", "", *pieces)] if text else []


class FitTables(SphinxPostTransform):
    """Share the line among the columns, as a browser does, and shrink if need be."""

    default_priority = 310
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for table in list(self.document.findall(nodes.table)):
            size, shares = layout(table)
            spec = "".join(
                rf">{{\raggedright\arraybackslash}}\Y{{{share:.3f}}}"
                for share in shares
            )
            table["classes"].append("longtable")
            start = rf"\begingroup\pulibtablesize{{{size}}}"
            at = table.parent.index(table)
            table.parent.insert(at + 1, nodes.raw("", r"\endgroup", format="latex"))
            table.parent.insert(at, addnodes.tabular_col_spec(spec=spec))
            table.parent.insert(at, nodes.raw("", start, format="latex"))


def layout(table: nodes.table) -> tuple[int, list[float]]:
    """Return the size of type, and each column's share of the line."""
    least, most, snug = [], [], []
    for column in zip(
        *(row.children for row in table.findall(nodes.row)), strict=False
    ):
        word = max(length for cell in column for length in word_lengths(cell))
        body = [c for c in column if isinstance(c.parent.parent, nodes.tbody)]
        least.append(word + PADDING)
        most.append(max(sum(word_lengths(cell)) for cell in column) + PADDING)
        widest = max((sum(word_lengths(cell)) for cell in body), default=0)
        snug.append(max(word, min(widest, WRAP_AT)) + PADDING)
    size = next((s for s in (9, 8, 7) if sum(snug) <= CHARACTERS[s]), None)
    if size is None:
        snug = least
        size = next((s for s in (7, 6) if sum(least) <= CHARACTERS[s]), 5)
    line = max(CHARACTERS[size], sum(snug))
    stretch = min(1, (line - sum(snug)) / max(sum(most) - sum(snug), 1))
    return size, [
        (a + stretch * (b - a)) / line for a, b in zip(snug, most, strict=True)
    ]


def word_lengths(cell: nodes.entry) -> list[float]:
    """Estimate the width of each unbreakable piece of a cell, in characters."""
    lengths = [0.0]
    for text in cell.findall(nodes.Text):
        if isinstance(text.parent, nodes.math):
            symbols = re.sub(r"[{}^_]", "", re.sub(r"\\[a-zA-Z]+", "x", text))
            lengths.append(1.4 * len(symbols))
        else:
            scale = 1.2 if isinstance(text.parent, nodes.literal) else 1.05
            lengths += [scale * (len(word) + 0.5) for word in text.split()]
    return lengths


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_post_transform(TablesFromHtml)
    app.add_post_transform(FitTables)
    return {"parallel_read_safe": True}
