"""The browser code and the server agree on what they send each other."""

import re

from amr_workbench.ui.components import modules
from tests.support.declarations import FILE, declarations


def test_the_declarations_are_those_of_the_payloads():
    assert FILE.read_text("utf-8") == declarations(), "run python -m tests.support.declarations"


def test_the_modules_import_only_each_other():
    scripts = list(FILE.parent.glob("*.js"))
    imported = {
        name
        for script in scripts
        for name in re.findall(r'^import .*"(.*)";$', script.read_text("utf-8"), re.MULTILINE)
    }
    assert imported
    assert imported <= {f"./{script.name}" for script in scripts}


def test_a_component_is_loaded_from_where_the_server_has_it():
    assert modules.route().path.format(name="screen.js") in modules.loader("screen")
