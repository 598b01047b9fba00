"""Serves the ES modules in `scripts` as they are written, so that they can import each other."""

import hashlib
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route


@cache
def _sources() -> dict[str, str]:
    files = sorted(Path(__file__).with_name("scripts").glob("*.js"))
    return {file.name: file.read_text("utf-8") for file in files}


@cache
def _folder() -> str:
    """Named after the sources, so that a browser never mixes the modules of two releases."""
    digest = hashlib.sha256(ascii(_sources()).encode()).hexdigest()
    return f"/scripts/{digest[:12]}"


def loader(name: str) -> str:
    """The script that Streamlit is given for the component in the module `name`.

    Streamlit runs it from a blob, where only a whole address can be imported.
    """
    address = f'location.origin + "{_folder()}/{name}.js"'
    return f"const module = await import({address});\nexport default module.default;\n"


def route() -> Route:
    """Where the server hands the modules out."""
    return Route(_folder() + "/{name}", _send_module)


async def _send_module(request: Request) -> Response:
    source = _sources().get(request.path_params["name"])
    if source is None:
        return PlainTextResponse("Not Found", 404)
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(source, media_type="text/javascript", headers=headers)
