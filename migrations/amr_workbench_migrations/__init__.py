"""The Alembic revisions of the workspace file. Alembic is imported only to apply them."""

from pathlib import Path
from threading import Lock

from sqlalchemy import Connection

HEAD = "0005"
LOCATION = Path(__file__).parent
# Alembic's context is global to the process, and its first import is not safe under threads.
_ALEMBIC = Lock()


def revisions() -> list[str]:
    """Oldest first."""
    return sorted(path.stem.partition("_")[0] for path in LOCATION.glob("versions/*.py"))


def upgrade(connection: Connection) -> None:
    """Applies what is missing, inside the connection's transaction."""
    with _ALEMBIC:
        from alembic import command, config

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(LOCATION).replace("%", "%%"))
        command.upgrade(settings, HEAD)
