"""What a user does on the sentence screen. Each step waits for the screen, and not for a time."""

from playwright.sync_api import expect

import amr_workbench as workbench


def ready(page):
    """Waits until the last action has its answer, and the screen takes keys."""
    expect(page.locator(".screen")).to_have_attribute("aria-busy", "false", timeout=90_000)


def open_screen(page, url):
    page.goto(url)
    ready(page)


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)
        ready(page)


def keys_at_once(page, *names):
    """Faster than any server can answer."""
    page.evaluate(
        "names => names.forEach(key => dispatchEvent(new KeyboardEvent('keydown', {key})))", names
    )
    ready(page)


def keys_around_a_change(page, first, second):
    """The second key falls at the very moment when the first has changed the screen."""
    page.locator(".screen").evaluate(
        """(screen, [first, second]) => new Promise(resolve => {
            const press = key => dispatchEvent(new KeyboardEvent("keydown", {key}));
            const watcher = new MutationObserver(() => {
                watcher.disconnect();
                resolve(press(second));
            });
            watcher.observe(screen, {childList: true});
            press(first);
        })""",
        [first, second],
    )
    ready(page)


def push(page, name, role="button"):
    page.locator(".screen").get_by_role(role, name=name, exact=True).click()
    ready(page)


def editor(page):
    return page.get_by_role("textbox", name="Penman")


def number_box(page):
    return page.get_by_role("spinbutton", name="Sentence number")


def message(page):
    """The answer to the last action."""
    return page.locator(".screen .messages")


def penman_on_show(page):
    """The graph of the right pane, as the editor starts from it."""
    push(page, "Edit")
    text = editor(page).input_value()
    push(page, "Close")
    return text


def exported(workspace, corpus, number, **options):
    return workbench.read(workspace.export(corpus, **options).text)[number - 1]
