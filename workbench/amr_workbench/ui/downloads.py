"""Serves an export from its address alone, so that the link in an old tab still works."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from amr_workbench.errors import WorkbenchError
from amr_workbench.ui.address import Address, Page
from amr_workbench.ui.widgets import in_page_words
from amr_workbench.workspace.exporting import Exported
from amr_workbench.workspace.workspace import Workspace

_PATH = "/download"
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def url(address: Address) -> str:
    """Where the file is that the Export page shows at this address."""
    wanted = Address(Page.EXPORT, address.corpus, address.run, export=address.export)
    return f"{_PATH}?{urlencode(wanted.query(), doseq=True)}"


def export(workspace: Workspace, address: Address, limit: int | None = None) -> Exported:
    """The graphs that an address names, or the first `limit` of them. It never makes a run."""
    choice = address.export
    is_filtered = bool(choice.min_agreement or choice.min_confidence)
    options: dict[str, Any] = {}
    if choice.system is None or is_filtered:
        if address.run is None:
            raise WorkbenchError("this address names no run")
        options["run"] = address.run
    return workspace.export(
        address.corpus or "",
        system=choice.system,
        min_agreement=choice.min_agreement or None,
        min_confidence=choice.min_confidence or None,
        reviews=choice.reviews,
        original=choice.original,
        limit=limit,
        **options,
    )


def route(workspace: Workspace) -> Route:
    """Answers each `url` with its file, or with the reason why there is none."""

    def download(request: Request) -> Response:
        query = {name: request.query_params.getlist(name) for name in request.query_params}
        address = Address.parse(Page.EXPORT, query)
        try:
            exported = export(workspace, address)
        except (WorkbenchError, OSError) as error:
            reason = f"Nothing was downloaded: {in_page_words(error)}\n"
            return PlainTextResponse(reason, 404, _HEADERS)
        name = re.sub(r"[^\w.-]+", "_", f"{address.corpus}-{exported.system}.amr")
        saving = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
        return PlainTextResponse(exported.text or "", headers=_HEADERS | saving)

    return Route(_PATH, download)
