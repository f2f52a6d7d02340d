"""Every page of the built book, in Chromium."""

import re
from functools import cache
from importlib import import_module
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

ARTICLE = "article.bd-article"
CONTENT = ("formulas", "rawMarkup", "errorOutputs", "cutTables", "altText", "figures")
PHONE = {"width": 360, "height": 740}


@cache
def anchors(path):
    return set(re.findall(r'\sid="([^"]+)"', path.read_text(encoding="utf-8")))


def broken_links(reader, build):
    for link in set(reader.page.evaluate("[...document.links].map(a => a.href)")):
        url = urlsplit(link)
        if url.netloc != reader.host:
            continue
        target = build / unquote(url.path).lstrip("/")
        if not target.is_file() or (
            url.fragment and unquote(url.fragment) not in anchors(target)
        ):
            yield f"broken link: {link}"


def examine(reader, build):
    """Use the open page as a reader would, and return all that is wrong with it."""
    reader.unfold(ARTICLE)
    reader.try_sliders(ARTICLE)
    reader.faults += broken_links(reader, build)
    for name in CONTENT:
        reader.check(name, ARTICLE)
    reader.page.add_style_tag(content="* { transition: none !important }")
    for theme in ("light", "dark"):
        reader.page.emulate_media(color_scheme=theme)
        expect(reader.page.locator("html")).to_have_attribute("data-theme", theme)
        reader.check("faintText", ARTICLE)
    reader.page.set_viewport_size(PHONE)
    reader.check("overflow", ARTICLE)
    return reader.faults


def test_page(reader, site, build, page_name):
    reader.open(f"{site}/html/{page_name}.html")
    assert not examine(reader, build), "\n".join(reader.faults)


STUCK = """<div class="pulib-slider"><img src="../_static/file.png" alt="A file">
<input type="range" aria-label="x"><output>1</output></div>"""
PLANTED = {
    "outside request": '<img src="{elsewhere}/a.png">',
    "missing file": '<img src="missing.png">',
    "script error": "<script>nothing()</script>",
    "broken link: .*nowhere.html": '<a href="nowhere.html">a</a>',
    "broken link: .*#nowhere": '<a href="#nowhere">a</a>',
    "formulas: unset": '<span class="math">unset</span>',
    "formulas: .*nosuch": r'<span class="math">\(\nosuch\)</span>',
    "formulas: Double": r'<span class="math">\(x^1^2\)</span>',
    "cutTables": '<table class="dataframe"><tr><td>A long cl...</td></tr></table>',
    "rawMarkup: .*pi": r"<p>$\pi$</p>",
    "rawMarkup: .*bold": "<p>**bold**</p>",
    "errorOutputs": '<div class="output stderr">UserWarning: x</div>',
    "altText: .*plus": '<img src="../_static/plus.png" alt="plus.png">',
    "figures: See-through": '<img src="../_static/file.png" alt="See-through icon">',
    "faintText: light": '<p style="color: #eee">light</p>',
    "faintText: dark": '<p style="color: #111">dark</p>',
    "overflow: wide": '<p style="width: 600px">wide</p>',
    "stuck slider": STUCK,
    "fold: jam": '<details onclick="return false"><summary>s</summary><p>jam</details>',
}


def test_each_check_finds_a_planted_fault(reader, site, build, empty_site):
    html = (build / "html" / "book" / "notation.html").read_text(encoding="utf-8")
    planted = "".join(PLANTED.values()).replace("{elsewhere}", empty_site)
    html = html.replace("</article>", f"{planted}</article>")
    address = f"{site}/html/book/notation.html"
    reader.page.route(address, lambda r: r.fulfill(body=html, content_type="text/html"))
    reader.open(address)
    faults = examine(reader, build)
    assert [p for p in PLANTED if not any(re.match(p, f) for f in faults)] == []


def test_the_front_door_leads_to_the_welcome_page(reader, site):
    reader.host = urlsplit(site).netloc
    reader.page.goto(f"{site}/html/index.html")
    reader.page.wait_for_url("**/book/welcome.html")
    entries = reader.page.locator(".bd-docs-nav a[href*='notebooks/']")
    numbers = [text.split(".")[0].strip() for text in entries.all_text_contents()]
    assert numbers == [str(n + 1) for n in range(len(numbers))] != []


def test_the_menu_opens_on_a_phone(reader, site):
    reader.page.set_viewport_size(PHONE)
    reader.open(f"{site}/html/book/welcome.html")
    link = reader.page.locator(".bd-docs-nav a[href*='notebooks/']").first
    expect(link).not_to_be_in_viewport()
    reader.page.locator(".header-article-item .primary-toggle").click()
    expect(link).to_be_in_viewport()


@pytest.mark.parametrize(
    ("word", "page"), [("spies", "04_reliable_negatives"), ("slider", "reference")]
)
def test_search_finds(reader, site, word, page):
    reader.open(f"{site}/html/search.html?q={word}")
    expect(reader.page.locator(f"ul.search a[href*='{page}']").first).to_be_visible()
    assert reader.faults == []


def test_the_reference_has_every_public_name(build):
    ids = anchors(build / "html" / "book" / "reference.html")
    modules = [i.removeprefix("module-") for i in ids if i.startswith("module-")]
    assert "pulib" in modules
    for name in modules:
        module = import_module(name)
        public = [n for n in module.__all__ if callable(getattr(module, n))]
        assert [n for n in public if f"{name}.{n}" not in ids] == []
