"""Everything that the library takes as graphs, turned into entries."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, overload

import penman

from amr_workbench.corpus.files import PIPE, File, is_compressed, is_open_file, name_of, read_pieces
from amr_workbench.errors import GraphError, LimitError, Problem, WorkbenchError
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.multidigraph import from_networkx
from amr_workbench.limits import MAX_PARSERS
from amr_workbench.notation.entries import Entry, graph_of
from amr_workbench.notation.extraction import text_of
from amr_workbench.notation.formats import read_entries
from amr_workbench.notation.penman_objects import from_penman
from amr_workbench.notation.splitting import one_entry, one_graph
from amr_workbench.notation.tokens import with_plain_line_ends

if TYPE_CHECKING:
    from networkx import MultiDiGraph

GraphLike: TypeAlias = "str | IO[Any] | Amr | penman.Graph | penman.Tree | MultiDiGraph"
Source: TypeAlias = "File | GraphLike | Iterable[GraphLike | Entry | Problem | None]"
Sources: TypeAlias = "Mapping[str, Source] | Iterable[Source]"


@dataclass(frozen=True)
class Corpus(Sequence[Amr | None]):
    """The graphs of one input, in order. An unreadable one is None, and is among the problems."""

    name: str
    entries: list[Entry]
    problems: list[Problem]

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Amr | None: ...
    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...
    def __getitem__(self, index: int | slice) -> "Amr | Corpus | None":
        if isinstance(index, slice):
            return Corpus(self.name, self.entries[index], self.problems)
        return graph_of(self.entries[index])


def path_of(source: object) -> Path | None:
    """The file that a source names. A string names one unless it starts or breaks like Penman."""
    return _located(source)[0]


def field_of(source: object) -> str | None:
    """The field that a path names after its file, as in `results.csv#gold`."""
    return _located(source)[1]


def _located(source: object) -> tuple[Path | None, str | None]:
    if is_open_file(source):
        return Path(name) if (name := name_of(source)) else None, None
    is_text = isinstance(source, str) and (
        "\n" in source or source.lstrip("\ufeff \t")[:1] in ("", "(", "#")
    )
    if is_text or not isinstance(source, str | os.PathLike):
        return None, None
    path = Path(source)
    file, _, field = path.name.rpartition("#")
    if file and field and not os.path.lexists(path) and os.path.lexists(path.parent / file):
        return path.parent / file, field
    return path, None


def is_file(source: object) -> bool:
    return is_open_file(source) or path_of(source) is not None


def entries_of(
    source: Source, label: str = "", field: str | None = None
) -> Iterator[Entry | Problem]:
    """Streams a source. Problems name its file, or else `label`."""
    if is_open_file(source):
        yield from read_entries(read_pieces(source), name_of(source) or label, None, field)
    elif path := path_of(source):
        yield from read_entries(read_pieces(path), str(path), field_of(source), field)
    elif isinstance(source, str):
        yield from read_entries([with_plain_line_ends(source)], label, None, field)
    elif isinstance(source, Corpus):
        yield from source.entries
    elif _is_one_graph(source) or not isinstance(source, Iterable):
        yield listed_entry(source, label, 1)
    else:
        for number, item in enumerate(source, 1):
            yield item if isinstance(item, Entry | Problem) else listed_entry(item, label, number)


def as_graph(graph: GraphLike) -> Amr:
    """One graph in any accepted form, or a GraphError."""
    return one_graph(graph) if isinstance(graph, str) else listed_entry(graph, "", 1).parse()


def named(sources: Sources) -> dict[str, Source]:
    """Each source under its parser's name: a file's stem, with its folder where stems collide."""
    if isinstance(sources, str | Corpus) or is_file(sources) or _is_one_graph(sources):
        sources = [sources]
    listed = list(sources.values() if isinstance(sources, Mapping) else sources)
    if len(listed) > MAX_PARSERS:
        raise LimitError(f"there are {len(listed)} inputs; the limit is {MAX_PARSERS}")
    paths = [path_of(source) for source in listed]
    if paths.count(PIPE) > 1:
        raise WorkbenchError('only one input can be "-"')
    if isinstance(sources, Mapping):
        return dict(sources)
    stems = [_own_name(source) or f"parser{number}" for number, source in enumerate(listed, 1)]
    names: dict[str, Source] = {}
    repeats: Counter[str] = Counter()
    for source, path, stem in zip(listed, paths, stems, strict=True):
        folder = path.absolute().parent.name if path and stems.count(stem) > 1 else ""
        name = wanted = printable(f"{folder}/{stem}" if folder else stem)
        while name in names:
            repeats[wanted] += 1
            name = f"{wanted}-{repeats[wanted] + 1}"
        names[name] = source
    return names


def _own_name(source: Source) -> str:
    path, field = _located(source)
    return field or (stem_of(path) if path else source.name if isinstance(source, Corpus) else "")


def stem_of(path: Path) -> str:
    if path == PIPE:
        return "stdin"
    return printable(Path(path.stem).stem if is_compressed(path) else path.stem)


def printable(name: str) -> str:
    """File names may hold line breaks, and bytes that are not text."""
    return "".join(char if char.isprintable() else "_" for char in name)


def _is_one_graph(source: object) -> bool:
    # Asking for the attribute spares importing NetworkX.
    return isinstance(source, Amr | penman.Graph | penman.Tree) or hasattr(source, "is_multigraph")


def listed_entry(item: object, label: str, number: int) -> Entry:
    """One item as exactly one entry, whatever it holds. Its number stands in for a line."""
    if item is None or isinstance(item, str):
        return one_entry(item or "", label, number)
    if isinstance(item, list | dict) and (
        not item or isinstance(item, dict) or isinstance(item[-1], dict)
    ):
        return one_entry(text_of(item) or "", label, number)
    if is_open_file(item):
        return one_entry("".join(read_pieces(item)), name_of(item) or label, number)
    if not _is_one_graph(item):
        kind = type(item).__name__
        raise WorkbenchError(f"expected Penman text, a penman graph or a MultiDiGraph, not {kind}")
    try:
        if isinstance(item, penman.Graph | penman.Tree):
            item = from_penman(item)
        graph = item if isinstance(item, Amr) else from_networkx(item)
    except GraphError as error:
        raise GraphError(error.message, label, number if label else None) from None
    return Entry(label, number, graph.comments, graph, 0)
