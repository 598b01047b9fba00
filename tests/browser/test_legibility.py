"""What the pages say can be read."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import visit

# The contrast of an element's text with all that lies under it, as WCAG 2 defines it.
CONTRAST = """element => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    const paint = colour => { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); };
    const luminance = () => {
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
            .map(value => value / 255)
            .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const layers = [];
    for (let at = element; at; at = at.parentElement ?? at.getRootNode().host) layers.unshift(at);
    // A slider's value floats above the handle that it belongs to.
    const end = layers.findIndex(layer => layer.dataset.testid === "stSlider");
    for (const layer of end < 0 ? layers : layers.slice(0, end)) {
        paint(getComputedStyle(layer).backgroundColor);
    }
    const ground = luminance();
    paint(getComputedStyle(element).color);
    const text = luminance();
    return (Math.max(ground, text) + 0.05) / (Math.min(ground, text) + 0.05);
}"""
# A table is a canvas, so only its calls show where each text starts and ends.
RECORD_TEXTS = """
    window.drawn = {};
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const { width } = this.measureText(text);
        const left = this.textAlign === "right" ? x - width : x;
        window.drawn[text] = { left, right: left + width };
        fillText.call(this, text, x, y);
    };
"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_on_and_in_the_primary_colour_has_enough_contrast(scheme, page, site):
    page.emulate_media(color_scheme=scheme)
    selectors = {
        site.corpus("section=New+run"): [
            "button[kind=primary] p",
            "[role=radio][aria-checked=true] p",
            "[data-testid=stMultiSelect] span[title]",
        ],
        f"{site.url}/export?corpus={site.name}": [
            "[data-testid=stLinkButton] p",
            "[data-testid=stSliderThumbValue] p",
        ],
        site.sentence(1): [".screen button.primary"],
    }
    for address, of_page in selectors.items():
        visit(page, address)
        for selector in of_page:
            assert page.locator(selector).first.evaluate(CONTRAST) >= 4.5, selector


def test_compare_shows_whole_names_with_what_they_owe_to_gold(page, site):
    scores = dict.fromkeys(site.info().parsers, 80)
    run = site.workspace.run(site.name, scores=scores, train_on=["gold"])
    page.add_init_script(RECORD_TEXTS)
    visit(page, site.corpus(f"section=Compare&system={run.system}"))
    page.wait_for_function("label => drawn[label] && drawn.Smatch", arg=run.label)
    drawn = page.evaluate("drawn")
    assert drawn[run.label]["right"] < drawn["Smatch"]["left"]
    expect(page.locator(".legend")).to_contain_text(run.label)
    assert page.get_by_role("combobox", name="System").input_value().startswith(run.label)
