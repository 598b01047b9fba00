"""The files that the user has dropped, and what they have said about them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from uuid import uuid4

from amr_workbench.corpus.files import decode_pieces
from amr_workbench.corpus.sources import printable, stem_of
from amr_workbench.errors import Problem, WorkbenchError
from amr_workbench.limits import MAX_UPLOAD_BYTES
from amr_workbench.notation.entries import Entry
from amr_workbench.notation.formats import graph_columns, is_record_file, read_entries
from amr_workbench.options import PairBy
from amr_workbench.runtime.parallel import Progress
from amr_workbench.workspace.importing import Imported
from amr_workbench.workspace.workspace import Workspace


@dataclass(frozen=True)
class Upload:
    """One system to be: a file, or one column of it."""

    file: str
    content: bytes = field(repr=False, compare=False)
    name: str
    is_gold: bool
    column: str = ""
    # Stands for the content in comparisons, and names this row's widgets.
    key: str = field(default_factory=lambda: uuid4().hex)

    def entries(self) -> Iterator[Entry | Problem]:
        pieces = _pieces(self.file, self.content)
        yield from read_entries(pieces, self.file, self.column.strip() or None)


def uploads_in(file: str, content: bytes) -> list[Upload]:
    """One for each column with graphs, if there are several. Otherwise one, named for the file."""
    file, columns = printable(file), []
    if is_record_file(file):
        try:
            columns = graph_columns(_pieces(file, content), file)
        except WorkbenchError:
            columns = []  # The preview meets the same fault, and reports it.
    if len(columns) > 1:
        return [Upload(file, content, name, _is_gold(name), name) for name in columns]
    stem = stem_of(Path(file))
    return [Upload(file, content, stem, _is_gold(stem))]


@dataclass(frozen=True)
class ImportForm:
    """The options are those of `Workspace.import_files`."""

    uploads: tuple[Upload, ...] = ()
    pair_by: PairBy | None = None
    repair: bool = False
    replace: bool = False
    extend: bool = False
    # Sets the widgets of this form apart from those of an earlier one.
    key: str = field(default_factory=lambda: uuid4().hex)

    def check(self) -> None:
        """Raises WorkbenchError for what is wrong with the form, without reading the files."""
        names = [upload.name.strip() for upload in self.uploads]
        if not all(names):
            raise WorkbenchError("give each system a name")
        if twice := [name for name in names if names.count(name) > 1]:
            raise WorkbenchError(f"two of the systems are named {twice[0]}; rename one")
        if len([upload for upload in self.uploads if upload.is_gold]) > 1:
            raise WorkbenchError("only one of the systems can be the gold")

    def send(
        self, workspace: Workspace, corpus: str, progress: Progress | None, *, preview: bool
    ) -> Imported:
        """Imports the uploads into `corpus`; or, for a `preview`, shows what that would do."""
        self.check()
        parsers = {each.name: each.entries() for each in self.uploads if not each.is_gold}
        gold = {each.name: each.entries() for each in self.uploads if each.is_gold}
        return workspace.import_files(
            corpus,
            parsers,
            gold or None,
            pair_by=self.pair_by,
            repair=self.repair,
            replace=self.replace,
            extend=self.extend,
            preview=preview,
            workers=None,
            progress=progress,
        )


def _pieces(file: str, content: bytes) -> Iterator[str]:
    yield from decode_pieces(BytesIO(content), file, MAX_UPLOAD_BYTES)


def _is_gold(name: str) -> bool:
    return name.lower() == "gold"
