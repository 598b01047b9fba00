"""Every job works on rows, whether they come from files, lists or a workspace."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple, Protocol

from amr_workbench.corpus.pairing import Entries, Pairing, Stray
from amr_workbench.corpus.report import Report
from amr_workbench.corpus.sources import Source, entries_of, path_of
from amr_workbench.corpus.spool import Spool
from amr_workbench.corpus.stale_headers import without_stale_headers
from amr_workbench.errors import GraphError, Problem, WorkbenchError
from amr_workbench.graph.amr import Amr
from amr_workbench.notation.entries import Entry, graph_of, parsed, read_entry
from amr_workbench.options import PairBy


class Row(NamedTuple):
    """One sentence: its number from 1, each system's entry, and gold to score by or train on."""

    number: int
    entries: Entries
    gold: Entry | None = None
    training: Entry | None = None
    is_training_a_review: bool = False
    # As they are stored, where they are to be learned from.
    rulings: Sequence[str] = ()

    @property
    def weight(self) -> int:
        return sum(entry.weight for entry in (*self.entries, self.gold) if entry)

    def parsed(self, problems: list[Problem], *, repair: bool = False) -> "Row":
        """For a job that reads the entries more than once."""
        entries = (entry and parsed(entry, problems, repair=repair) for entry in self.entries)
        return self._replace(entries=tuple(entries))


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def writes_wiki(self) -> bool: ...


class Rows(Protocol):
    """Where its systems `are_samples` of one parser, equal graphs are so many votes."""

    are_samples: bool

    @property
    def systems(self) -> Sequence[Named]: ...
    def __iter__(self) -> Iterator[Row]: ...
    def __getitem__(self, index: int, /) -> Row: ...
    def skim(self) -> Iterator[Row]:
        """All rows. Their entries need have no more than comments."""


def open_source(name: str, source: Source, report: Report, field: str | None = None) -> Spool:
    path = path_of(source)
    # What the caller holds in memory anyway gains nothing from going to disk.
    may_spill = path is not None or isinstance(source, Iterator)
    items = entries_of(source, name, field)
    first = list(islice(items, 1))
    spool = Spool(name, chain(first, items), report, may_spill=may_spill)
    # An empty item of a list is a missing graph, even if it is the only one.
    if not any(entry.body or not entry.body_line for entry in spool):
        start = "".join(f"; it starts with {p.message}" for p in first if isinstance(p, Problem))
        raise WorkbenchError(f"holds no graph{start}", str(path or spool.file))
    return spool


def parsed_reference(
    entry: Entry, problems: list[Problem], *, repair: bool = False, may_skip: bool = False
) -> Entry:
    """An unreadable reference graph stops the job: any score without it would mislead.

    `may_skip` says that the job has an option to leave the sentence out.
    """
    entry = parsed(entry, problems, repair=repair)
    if entry.fault and not graph_of(entry):
        ways = ["--repair may mend it"] * (not repair)
        ways += ["--skip-unreadable leaves such sentences out"] * may_skip
        message = "; ".join([f"the reference graph cannot be read: {entry.fault.message}", *ways])
        raise GraphError(message, entry.file, entry.fault.line)
    return entry


def read_reference(entry: Entry | None, *, repair: bool = False) -> Amr | None:
    return graph_of(entry and parsed_reference(entry, [], repair=repair))


class FileRows:
    """Files, or graphs in memory. Rows follow the gold, or else the first system.

    With gold, the graphs are checked against the pairing at once. An ensemble does so once it
    knows who votes.
    """

    are_samples = False

    def __init__(
        self,
        systems: Sequence[Spool],
        gold: Spool | None = None,
        training: Spool | None = None,
        pair_by: PairBy | None = None,
    ) -> None:
        self.systems, self._gold, self._training = systems, gold, training
        self.pairing = Pairing([s for s in (gold, *systems, training) if s is not None], pair_by)
        self._size = self.pairing.covered(bool(gold) + len(systems))
        self._strays: dict[int, Stray] = {}
        if gold:
            self.check_graphs()

    def leave_out_strays(self, report: Report) -> None:
        """For a job that would otherwise make a sentence of each."""
        self._strays = {row: at for row, at in self.pairing.strays().items() if row < self._size}
        self._size -= len(self._strays)
        report.add(map(self.pairing.stray_problem, self._strays.values()))

    def check_graphs(self, without: Collection[str] = ()) -> None:
        ignored = [spool for spool in self.systems if spool.name in without]
        spools = enumerate(self.pairing.spools)
        self.pairing.check_graphs([number for number, spool in spools if spool not in ignored])

    @property
    def paired_by(self) -> list[PairBy]:
        """By system."""
        return [self.pairing.rules[bool(self._gold) + at] for at in range(len(self.systems))]

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Row]:
        kept = (paired for row, paired in enumerate(self.pairing) if row not in self._strays)
        return map(self._row, range(len(self)), kept)

    skim = __iter__

    def __getitem__(self, index: int) -> Row:
        row = index
        for stray in self._strays:
            if stray <= row:
                row += 1
        return self._row(index, self.pairing[row])

    def _row(self, index: int, paired: Entries) -> Row:
        gold, entries = (paired[0], paired[1:]) if self._gold else (None, paired)
        own = entries[: len(self.systems)]
        if len(own) > 1 and not self.pairing.is_in_same_order:
            own = without_stale_headers(own, self.systems.__getitem__)
        return Row(index + 1, own, gold, entries[-1] if self._training else None)

    def report_gaps(self, report: Report) -> None:
        strays = Counter(self.pairing.spools[stray.input] for stray in self._strays.values())
        for spool in self.systems:
            if lacking := len(self) - len(spool) + strays[spool]:
                message = f"lacks {lacking:,} of the {len(self):,} sentences, and abstains on them"
                report.add([Problem(spool.file, None, message)])

    def with_gold(self, report: Report) -> Iterator[Row]:
        """The rows that can be scored. Gaps on either side are reported."""
        for row in self:
            if row.gold is None:
                message = "this prediction has no reference, and is left out"
                report.add(
                    Problem(entry.file, entry.line, message) for entry in row.entries if entry
                )
                continue
            if not all(row.entries):
                report.add(
                    Problem(row.gold.file, row.gold.line, f"{spool.file} lacks this sentence")
                    for spool, entry in zip(self.systems, row.entries, strict=True)
                    if entry is None
                )
            yield row


def paired_sources(
    sources: Mapping[str, Source], report: Report, field: str | None, pair_by: PairBy | None
) -> FileRows:
    """Inputs of which none is the gold, paired and checked against that pairing."""
    spools = [open_source(name, source, report, field) for name, source in sources.items()]
    rows = FileRows(spools, pair_by=pair_by)
    rows.check_graphs()
    return rows


def readable_graphs(
    entries: Iterable[Entry], report: Report, *, repair: bool = False
) -> Iterator[Amr]:
    for entry in entries:
        problems: list[Problem] = []
        graph = read_entry(entry, problems, repair=repair)
        report.add(problems)
        if graph:
            yield graph
