"""What a user does on the pages."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.support.browser import settle


def visit(page, url):
    page.goto(url)
    page.get_by_role("link", name="Export").wait_for()
    settle(page)


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)
    assert page.get_by_test_id("stException").count() == 0


def press(page, key):
    page.keyboard.press(key)
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    # Scrolling closes an open list, and its event comes only with the next frame.
    box.scroll_into_view_if_needed()
    page.evaluate("new Promise(requestAnimationFrame)")
    box.click()
    click(page, option, "option")


def address_of(page):
    """The query string, with one value for each name."""
    return dict(parse_qsl(urlsplit(page.url).query))


def rows(page, table=0):
    return page.locator(".picker").nth(table).locator("tbody tr")


def pane(page, side):
    return page.locator(f'.screen .pane[data-side="{side}"]')


def drawing(page, side):
    return pane(page, side).locator(".drawing")


def vote(page, name):
    return page.locator(".votes tbody tr").filter(
        has=page.locator("th").get_by_text(name, exact=True)
    )


def download(page, name):
    with page.expect_download() as started:
        control = page.get_by_role("button", name=name, exact=True)
        control.or_(page.get_by_role("link", name=name, exact=True)).click()
    return started.value.path().read_text(encoding="utf-8")


def upload(page, files, systems=None):
    """Drops files, given as bytes by name, and waits for a row for each of their systems."""
    payloads = [
        {"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()
    ]
    page.locator("input[type=file]").set_input_files(payloads)
    expect(page.get_by_role("textbox", name="System name")).to_have_count(systems or len(files))
    settle(page)
