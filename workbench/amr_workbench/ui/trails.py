"""The list that the user came from, which Previous and Next follow. The address names it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from amr_workbench.errors import counted
from amr_workbench.ui import listings, session
from amr_workbench.ui.address import Address, Page, Section
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.workspace import Workspace

# Questions are fetched so many for each sentence that was skipped, and then more if need be.
_QUESTIONS_A_SENTENCE = 10


@dataclass
class _KeptList:
    """A list stays as it was while the user works through it, though reviews would reorder it."""

    identity: Address | None = None
    numbers: Sequence[int] = ()


@dataclass
class _Questioning:
    """The sentences that were asked about, the latest last, and those that were skipped."""

    corpus: str | None = None
    visited: list[int] = field(default_factory=list)
    skipped: set[int] = field(default_factory=set)


def forget() -> None:
    """For when the user is back at the lists, so that the next one is worked out afresh."""
    session.state(_KeptList).identity = None
    session.state(_Questioning).corpus = None


@dataclass(frozen=True)
class Trail:
    """The sentence `number` among `numbers`. Each move gives the address that it leads to."""

    workspace: Workspace
    info: CorpusInfo
    address: Address
    number: int
    numbers: Sequence[int]
    keeps_pivot: bool

    @property
    def place(self) -> int | None:
        """From 0. None if the sentence is not in the list."""
        return self.numbers.index(self.number) if self.number in self.numbers else None

    @property
    def has_previous(self) -> bool:
        return self.place is not None and self.place > 0

    @property
    def has_next(self) -> bool:
        return self._place_after(1) < len(self.numbers)

    @property
    def position(self) -> str | None:
        """In words, unless the list is the whole corpus."""
        if isinstance(self.numbers, range):
            return None
        if self.place is None:
            return "not in the list"
        return f"{self.place + 1:,} of {len(self.numbers):,} in the list"

    def _place_after(self, steps: int) -> int:
        """From outside the list, one step leads to its start."""
        return steps - 1 if self.place is None else self.place + steps

    def step(self, by: int) -> Address:
        place = self._place_after(by)
        return self.to(self.numbers[place]) if 0 <= place < len(self.numbers) else self.address

    def to(self, number: int) -> Address:
        """Any sentence, with the same list and settings."""
        sentence = self.workspace.sentence(self.info.name, number)
        pivot = self.address.pivot if self.keeps_pivot else None
        return replace(self.address, sentence=sentence.id, pivot=pivot, row=None)

    def back_to_list(self) -> Address:
        return self.address.on_page(Page.CORPUS)


@dataclass(frozen=True)
class QuestionTrail(Trail):
    """Behind lie the sentences that were asked about. What lies ahead depends on the answers."""

    questioning: _Questioning

    @property
    def has_next(self) -> bool:
        return True

    @property
    def position(self) -> str:
        return f"{counted(self.info.rulings, 'answer')} so far"

    def step(self, by: int) -> Address:
        if self._place_after(by) < len(self.numbers):
            return super().step(by)
        self.questioning.skipped.add(self.number)
        return self.next_question()

    def next_question(self) -> Address:
        """The most useful one outside the skipped sentences; or the list, if there is none."""
        skipped, run = self.questioning.skipped, self.address.run_in(self.info)
        limit = _QUESTIONS_A_SENTENCE * (1 + len(skipped))
        while True:
            found = self.workspace.questions(self.info.name, run.id if run else None, limit)
            for number in found:
                if number not in skipped:
                    return self.ask_about(number)
            if len(found) < limit:
                return self.back_to_list()
            limit *= 2

    def ask_about(self, number: int) -> Address:
        """Makes a sentence the latest of the trail."""
        visited = self.questioning.visited
        if number in visited:
            visited.remove(number)
        visited.append(number)
        self.questioning.skipped.discard(number)
        return self.to(number)


def trail_of(
    workspace: Workspace, info: CorpusInfo, address: Address, number: int, *, keeps_pivot: bool
) -> Trail:
    """The trail through the sentence `number`.

    `keeps_pivot` says that the address's pivot is a setting, and so holds for other sentences.
    """
    if address.section is Section.QUESTIONS:
        asked = session.state(_Questioning)
        if asked.corpus != info.name:
            asked.corpus, asked.visited, asked.skipped = info.name, [], set()
        if number not in asked.visited:
            asked.visited.append(number)
        return QuestionTrail(workspace, info, address, number, asked.visited, keeps_pivot, asked)
    kept, identity = session.state(_KeptList), listings.identity(address)
    # The whole corpus costs nothing to list, and an import may have changed its size.
    if kept.identity != identity or isinstance(kept.numbers, range):
        kept.numbers = listings.sentence_numbers(workspace, info, address)
        kept.identity = identity
    return Trail(workspace, info, address, number, kept.numbers, keeps_pivot)
