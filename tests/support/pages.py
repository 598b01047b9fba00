"""The pages without a browser."""

from streamlit.testing.v1 import AppTest

from amr_workbench.ui.job_queue import queue_of


def _script(path, view):
    from importlib import import_module

    import amr_workbench as workbench
    from amr_workbench.ui import navigation, session
    from amr_workbench.ui.address import Page

    session.state(navigation._Place).page = Page(view)
    workspace = workbench.Workspace(path)
    import_module(f"amr_workbench.ui.views.{view}").show(workspace, workspace.describe("c"))


def open_page(workspace, view, **address):
    """Shows the corpus `c`, by default with its latest run."""
    page = AppTest.from_function(_script, args=(workspace.path, view), default_timeout=120)
    page.query_params["corpus"] = "c"
    if run_on_show := workspace.describe("c").latest_run:
        page.query_params["run"] = str(run_on_show.id)
    page.query_params.update(address)
    return run(page)


def run(page):
    page.run()
    for job in queue_of(page.args[0]).open_jobs():
        job.finished.wait()
    assert not page.exception, page.exception
    return page


def control(page, label):
    widgets = [*page.selectbox, *page.multiselect, *page.text_input, *page.checkbox, *page.button]
    [found] = [widget for widget in widgets if widget.label.startswith(label)]
    return found


def enter(page, label, value):
    control(page, label).set_value(value)
    run(page)
