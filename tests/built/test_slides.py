"""Every deck of slides, in Chromium."""

from playwright.sync_api import expect


def test_deck(reader, site, deck_name):
    reader.open(f"{site}/slides/{deck_name}.html")
    reader.page.wait_for_selector("body.ready", state="attached")
    for name in ("formulas", "altText", "figures", "spill"):
        reader.check(name, "main")
    count = reader.page.locator("section").count()
    assert count >= 8
    for number in range(1, count + 1):
        expect(reader.page.locator("#place")).to_have_text(f"{number} / {count}")
        reader.check("rawMarkup", "section.current")
        reader.try_sliders("section.current")
        reader.page.keyboard.press("PageDown")
    assert not reader.faults, "\n".join(reader.faults)

    reader.page.evaluate("document.querySelector('.body').append('word '.repeat(2000))")
    reader.check("spill", "main")
    assert reader.faults, "an overfull slide must be noticed"
