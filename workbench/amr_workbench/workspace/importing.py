"""Adds files to a corpus, or shows what adding them would do."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from amr_workbench.corpus.likeness import FEWEST_TO_JUDGE
from amr_workbench.corpus.report import Report, problems_as_dicts
from amr_workbench.corpus.rows import open_source, parsed_reference
from amr_workbench.corpus.sources import Source, Sources, named, path_of, printable
from amr_workbench.corpus.spool import Spool
from amr_workbench.errors import PairingError, Problem, WorkbenchError, counted
from amr_workbench.limits import MAX_PARSERS
from amr_workbench.notation.entries import Entry, parsed
from amr_workbench.options import PairBy
from amr_workbench.runtime.parallel import Runner
from amr_workbench.workspace.arranging import Arrangement, Member, Staged
from amr_workbench.workspace.corpus import StoredCorpus, rows_to_store
from amr_workbench_store import catalog
from amr_workbench_store.catalog import Contents, System
from amr_workbench_store.graphs import GraphRows

RUN_PREFIX = "run-"
Action = Literal["added", "replaced", "paired anew", "unchanged"]


@dataclass
class ImportedFile:
    """Of its entries, `paired` belong to sentences that other systems have too."""

    name: str
    is_gold: bool
    action: Action
    entries: int
    unreadable: int = 0
    paired: int = 0
    paired_by: PairBy | None = None


@dataclass(frozen=True)
class Imported:
    corpus: str
    sentences: int
    files: list[ImportedFile]
    problems: list[Problem]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"problems": problems_as_dicts(self.problems)}

    def cells(self) -> tuple[list[str], list[list[object]]]:
        rows: list[list[object]] = [
            [
                f.name,
                "gold" if f.is_gold else "parser",
                f.action,
                f.entries,
                f.unreadable,
                f"{f.paired:,} by {f.paired_by}" if f.paired_by else "",
            ]
            for f in self.files
        ]
        return ["System", "Kind", "Action", "Entries", "Unreadable", "Paired"], rows


def checked_name(name: str) -> str:
    name = printable(name).strip()
    if not name or len(name) > 200:
        raise WorkbenchError("a name has from 1 to 200 characters")
    return name


def checked_system_name(name: str) -> str:
    name = checked_name(name)
    if name.startswith(RUN_PREFIX) and name.removeprefix(RUN_PREFIX).isdigit():
        return f"{name}.file"  # The plain form names the output of a run.
    return name


class _File(NamedTuple):
    """`is_named` says that the user chose the name, and wants a system of that name."""

    spool: Spool
    path: str
    kind: catalog.Kind
    is_named: bool


class Importer:
    """`plan` reads a corpus, `graphs` only the files, and `store` needs a moment's write lock."""

    def __init__(
        self,
        inputs: Sources,
        gold: "Source | Mapping[str, Source] | None",
        name: str | None,
        report: Report,
        pair_by: PairBy | None,
        field: str | None,
        *,
        replace: bool,
        repair: bool,
        extend: bool,
    ) -> None:
        self._report, self._pair_by = report, pair_by
        self._replace, self._repair, self._extend = replace, repair, extend
        parsers = named(inputs)
        given: list[tuple[str, Source, catalog.Kind]] = [
            (*each, "parser") for each in parsers.items()
        ]
        if gold is not None:
            golds = (
                gold if isinstance(gold, Mapping) else [gold] if path_of(gold) else {"gold": gold}
            )
            (stem, source), *more = named(golds).items()
            if more:
                raise WorkbenchError("only one file can be the gold")
            given.append((f"gold/{stem}" if stem in parsers else stem, source, "gold"))
        if not given or (name is not None and len(given) > 1):
            raise WorkbenchError(
                "a name is for one file at a time" if given else "name a file to import"
            )
        self._files: dict[str, _File] = {}
        for stem, source, kind in given:
            chosen = checked_system_name(stem if name is None else name)
            if chosen in self._files:
                raise WorkbenchError("two of the files have the same name; rename one")
            spool, path = open_source(chosen, source, report, field), path_of(source)
            place = printable(str(path.resolve()) if path else spool.file)
            is_named = name is not None or (kind == "parser" and isinstance(inputs, Mapping))
            twins = (f for f in self._files.values() if path and (f.path, f.kind) == (place, kind))
            if not any(twin.spool.digest == spool.digest for twin in twins):
                self._files[chosen] = _File(spool, place, kind, is_named)
        self._unreadable: Counter[str] = Counter()

    def plan(self, corpus: StoredCorpus) -> None:
        self._basis = (corpus.id, corpus.inputs)
        self._summaries: dict[str, ImportedFile] = {}
        self._notes: list[Problem] = []
        self._repairs: dict[str, bool] = {}
        members: dict[int | str, Member] = {
            s.id: Member(corpus.headers(s), s) for s in corpus.inputs
        }
        for name, file in self._files.items():
            old, is_same = self._predecessor(corpus, name, file)
            action: Action = "unchanged" if is_same else "replaced" if old else "added"
            self._summaries[name] = ImportedFile(
                old.name if old else name,
                file.kind == "gold",
                action,
                len(file.spool),
                old.unreadable if old else 0,
            )
            if not is_same or self._replace or self._pair_by:
                self._repairs[name] = old.repaired if old and is_same else self._repair
                members[old.id if old else name] = Member(file.spool, old, is_incoming=True)
        if len(members) > MAX_PARSERS:
            raise WorkbenchError(f"a corpus has at most {MAX_PARSERS} systems")
        # With the gold last, the corpus has the order that `ensemble` would write.
        ordered = sorted(members.values(), key=self._is_gold)
        self._incoming = {at: m.spool.name for at, m in enumerate(ordered) if m.is_incoming}
        self.sentences = corpus.size
        if self._incoming:
            self._arrange(corpus, ordered)

    def _is_gold(self, member: Member) -> bool:
        kept = self._files[member.spool.name] if member.is_incoming else member.system
        return bool(kept and kept.kind == "gold")

    def _predecessor(
        self, corpus: StoredCorpus, name: str, file: _File
    ) -> tuple[System | None, bool]:
        """The system that the file stands for, if any, and whether it holds the same already."""
        old = next((system for system in corpus.inputs if system.name == name), None)
        renamed = [s for s in corpus.inputs if s.file == file.path and not file.is_named]
        for system in [old] if old else renamed:
            if (system.digest, system.kind) == (file.spool.digest, file.kind):
                old, would_differ = system, system.unreadable if self._repair else self._replace
                if system.repaired == self._repair or not would_differ:
                    return old, True
        if file.kind == "gold" and corpus.gold and corpus.gold != old:
            raise WorkbenchError(
                f"{corpus.name} has gold already, named {corpus.gold.name}; "
                "replace it under that name, or remove it first"
            )
        if old and not self._replace:
            raise WorkbenchError(
                f"{corpus.name} has a different system named {old.name}; use --replace or --name"
            )
        if old and old.kind == "gold" and file.kind != "gold":
            raise WorkbenchError(f"{old.name} is the gold; replace it with --gold")
        return old, False

    def _arrange(self, corpus: StoredCorpus, members: list[Member]) -> None:
        try:
            self._arranged = arranged = Arrangement(corpus, members, self._pair_by, self._extend)
            if not self._extend:
                arranged.require_overlap(corpus.name)
        except PairingError as error:
            advice = " If you mean to add sentences to the corpus, use --extend."
            raise PairingError(error.message + advice, error.file, error.line) from None
        arranged.check_graphs()
        for at in arranged.unrelated():
            self._object_to_unrelated(at)
        sentences = arranged.sentences(corpus)
        self.sentences = sum(each.has_position for each in sentences)
        strays = arranged.new_strays(corpus, sentences)
        if self._report.strict:
            self._report.add(strays)
        self._notes += strays
        for at, member in enumerate(members):
            moved = arranged.moved(sentences, at) if member.system else 0
            if member.is_incoming:
                self._describe_pairing(at, has_moved=moved > 0)
                if self.sentences > corpus.size and not self._extend:
                    self._object_to_new_sentences(at)
            elif moved:
                note = f"{moved:,} of its graphs now pair with other sentences"
                self._notes.append(Problem(member.spool.name, None, note))

    def _object_to_unrelated(self, member: int) -> None:
        file = self._arranged.members[member].spool.file
        fault = "its graphs agree with those of the other systems no better than by chance"
        if not self._arranged.is_confirmed(member):
            raise PairingError(
                f"{fault}. Is it shifted, or of other sentences? If it does pair as it stands, "
                "say how with --pair-by.",
                file,
            )
        self._notes.append(Problem(file, None, fault))

    def _object_to_new_sentences(self, member: int) -> None:
        file, added = self._arranged.members[member].spool.file, self._arranged.added_by(member)
        if added.repeats >= FEWEST_TO_JUDGE and 2 * added.repeats > added.sentences:
            raise PairingError(
                f"would add {added.repeats:,} sentences that the corpus has already, as if a job "
                "had been restarted and had written them twice. If you mean to add them, use "
                "--extend.",
                file,
            )
        if added.sentences:
            note = f"adds {counted(added.sentences, 'sentence')} to the corpus"
            self._notes.append(Problem(file, None, note))

    def _describe_pairing(self, member: int, *, has_moved: bool) -> None:
        """Of an incoming file: fills in its summary, and notes what it lacks or has too much."""
        arranged = self._arranged
        members, spool = arranged.members, arranged.members[member].spool
        summary = self._summaries[spool.name]
        rows = [arranged.rows[row] for row in arranged.rows_of(member)]
        own = arranged.size_of(member)
        if len(members) > 1 and own < arranged.size and not summary.is_gold:
            note = f"has only {own:,} of the corpus's {arranged.size:,} sentences"
            self._notes.append(Problem(spool.file, None, note))
        parsers = [at for at, each in enumerate(members) if not self._is_gold(each)]
        if summary.is_gold and parsers:
            alone = [row for row in rows if all(row[at] is None for at in parsers)]
            if alone:
                note = f"no parser has {len(alone):,} of its {len(spool):,} sentences"
                self._notes.append(Problem(spool.file, None, note))
        summary.paired = sum(row.count(None) < len(members) - 1 for row in rows)
        summary.paired_by = arranged.rules.get(member) if summary.paired else None
        if has_moved and summary.action == "unchanged":
            if not self._replace:
                raise WorkbenchError(f"{summary.name} is paired otherwise; use --replace")
            summary.action = "paired anew"

    def graphs(self, runner: Runner) -> Iterator[tuple[str, Iterator[GraphRows]]]:
        """Parses each file that has to be stored."""
        done, total = 0, sum(len(self._files[name].spool) for name in self._incoming.values())
        for name in self._incoming.values():
            spool, _, kind, _ = self._files[name]
            work = partial(_parse_chunk, self._repairs[name], kind == "gold")
            yield name, self._watched(name, runner.map(work, spool, total, done))
            done += len(spool)

    def _watched(self, name: str, parts: Iterator["_Parsed"]) -> Iterator[GraphRows]:
        self._unreadable[name] = 0
        for graphs, problems in parts:
            self._report.add(problems)
            self._unreadable[name] += sum(not graph.head.has_nodes for graph in graphs)
            yield from graphs

    def store(self, corpus: StoredCorpus, staged: Mapping[str, list[int]]) -> None:
        if (corpus.id, corpus.inputs) != self._basis:
            self.plan(corpus)
        if not staged.keys() >= set(self._incoming.values()):
            raise WorkbenchError("the corpus changed meanwhile; nothing was stored, so try again")
        if not self._incoming:
            return
        connection, incoming = corpus.connection, {}
        corpus.id = corpus.id or catalog.add_corpus(connection, corpus.name)
        for at, name in self._incoming.items():
            file, old = self._files[name], self._arranged.members[at].system
            system = old.id if old else catalog.add_system(connection, corpus.id, name, file.kind)
            catalog.update_system(connection, system, kind=file.kind)
            contents = Contents(
                file=file.path,
                digest=file.spool.digest,
                writes_wiki=file.spool.writes_wiki,
                repaired=self._repairs[name],
                unreadable=self._unreadable[name],
            )
            incoming[at] = Staged(system, contents, staged[name])
        self._arranged.store(corpus, incoming)

    def result(self, corpus: str) -> Imported:
        for name, count in self._unreadable.items():
            self._summaries[name].unreadable = count
        files = list(self._summaries.values())
        return Imported(corpus, self.sentences, files, self._report.problems + self._notes)


_Parsed = tuple[list[GraphRows], list[Problem]]


def _parse_chunk(repair: bool, is_gold: bool, entries: list[Entry]) -> _Parsed:
    graphs: list[GraphRows] = []
    problems: list[Problem] = []
    for entry in entries:
        read = (parsed_reference if is_gold else parsed)(entry, problems, repair=repair)
        graphs.append(rows_to_store(read, entry.body_text))
    return graphs, problems
