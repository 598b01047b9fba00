"""The address of a view. Every page, and every link on it, is a function of one `Address`.

    >>> address = Address.parse(Page.CORPUS, {"corpus": ["prince"], "section": ["Runs"]})
    >>> address.with_listing(against=2).query()
    {'corpus': ['prince'], 'section': ['Runs'], 'against': ['2']}

This module is only data. `navigation` ties it to the browser's address bar.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Final, Literal, TypeVar

from amr_workbench.options import FAST_SOLVERS, METHODS, Method, Solver
from amr_workbench.scoring.mistakes import Mistake
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench_store.runs import SORTABLE

Choice = TypeVar("Choice", bound=str)
Query = Mapping[str, Sequence[str]]

# On the Upload page, the corpus that is still to be made.
NEW_CORPUS: Final = ""
# Asks for the method's own threshold, where the run has set another.
METHODS_THRESHOLD: Final = "default"
# Nothing has this id. It stands for one that cannot be read, so that the page says "not here".
NO_SUCH_ID: Final = 0
CORPUS_ORDER: Final = "number"

_ORDERS = [sign + name for name in SORTABLE for sign in ("", "-")]
_LARGEST_ID = 2**63 - 1


class Page(StrEnum):
    SENTENCE = "sentence"
    CORPUS = "corpus"
    UPLOAD = "upload"
    EXPORT = "export"


class Section(StrEnum):
    """A part of the Corpus page."""

    OVERVIEW = "Overview"
    QUESTIONS = "Questions"
    REVIEW_QUEUE = "Review queue"
    COMPARE = "Compare"
    SEARCH = "Search"
    STATISTICS = "Statistics"
    RUNS = "Runs"
    NEW_RUN = "New run"


@dataclass(frozen=True)
class Listing:
    """What a section lists. `listings.sentence_numbers` finds the sentences themselves."""

    # Any long list: the page on show, from 1.
    page: int = 1
    # Overview: the column to sort by, after "-" if descending, and the text to look for.
    order: str = CORPUS_ORDER
    text: str = ""
    # Search: the pattern, the systems that must and must not have it, and the match on show.
    pattern: str = ""
    within: tuple[str, ...] = ()
    not_in: tuple[str, ...] = ()
    match: int = 0
    # Runs: the run whose differences from the one on show are listed.
    against: int | None = None
    # Compare: the runs in the table beside the one on show (None for the latest few), whether
    # every method is tried (None for only if there is no run), and the system and the error
    # whose sentences are listed.
    other_runs: tuple[int, ...] | None = None
    every_method: bool | None = None
    system: str | None = None
    mistake: Mistake | None = None


@dataclass(frozen=True)
class Settings:
    """What the sentence page changes in the recipe of its run. By default, nothing."""

    method: Method | None = None
    solver: Solver | None = None
    threshold: float | Literal["default"] | None = None
    parsers: tuple[str, ...] = ()


@dataclass(frozen=True)
class ExportChoice:
    """What the Export page writes: an imported `system`, or else the address's run."""

    system: str | None = None
    min_agreement: float = 0.0
    min_confidence: float = 0.0
    reviews: bool = True
    original: bool = False


@dataclass(frozen=True)
class Address:
    """Where the user is. What is None is left to the page: the latest run, the first sentence."""

    page: Page = Page.SENTENCE
    corpus: str | None = None
    run: int | None = None
    # On the sentence page, these two name the list that Previous and Next follow.
    section: Section | None = None
    listing: Listing = Listing()
    # The sentence's lasting id, not its number.
    sentence: int | None = None
    settings: Settings = Settings()
    # The parser in the left pane, and the chosen row of the votes.
    pivot: str | None = None
    row: str | None = None
    # The two graphs in the window over the sentence page, which is open if there is a `left`.
    left: str | None = None
    right: str | None = None
    export: ExportChoice = ExportChoice()

    @classmethod
    def parse(cls, page: Page, query: Query) -> "Address":
        """Reads a query string, given as each name's values. What makes no sense is left out."""
        given = _Parameters(query)
        return cls(
            page=page,
            corpus=given.text("corpus"),
            run=given.id("run"),
            section=given.choice("section", Section),
            listing=_parse_listing(given),
            sentence=given.id("sentence"),
            settings=_parse_settings(given),
            pivot=given.text("pivot"),
            row=given.text("row"),
            left=given.text("left"),
            right=given.text("right"),
            export=ExportChoice(
                system=given.text("export"),
                min_agreement=given.share("min_agreement") or 0.0,
                min_confidence=given.share("min_confidence") or 0.0,
                reviews=given.flag("reviews") is not False,
                original=given.flag("original") is True,
            ),
        )

    def query(self) -> dict[str, list[str]]:
        """The query string that `parse` reads back, without what is at its default."""
        defaults = Address()._parameters()
        return {
            name: _as_texts(value)
            for name, value in self._parameters().items()
            if value != defaults[name]
        }

    def _parameters(self) -> dict[str, object]:
        listing, settings, export = self.listing, self.settings, self.export
        return {
            "corpus": self.corpus,
            "run": self.run,
            "section": self.section,
            "order": listing.order,
            "text": listing.text,
            "pattern": listing.pattern,
            "in": listing.within,
            "not_in": listing.not_in,
            "match": listing.match,
            "against": listing.against,
            "other_runs": listing.other_runs,
            "every_method": listing.every_method,
            "system": listing.system,
            "error_kind": listing.mistake.kind if listing.mistake else None,
            "error": listing.mistake.detail if listing.mistake else None,
            "page": listing.page,
            "sentence": self.sentence,
            "method": settings.method,
            "solver": settings.solver,
            "threshold": settings.threshold,
            "parsers": settings.parsers,
            "pivot": self.pivot,
            "row": self.row,
            "left": self.left,
            "right": self.right,
            "export": export.system,
            "min_agreement": export.min_agreement,
            "min_confidence": export.min_confidence,
            "reviews": export.reviews,
            "original": export.original,
        }

    def run_in(self, info: CorpusInfo) -> RunInfo | None:
        """The run on show: the one that is named, or else the corpus's latest."""
        return next((run for run in info.runs if run.id == self.run), info.latest_run)

    def on_page(self, page: Page) -> "Address":
        """Another page, with the same corpus, run, list and sentence."""
        return Address(page, self.corpus, self.run, self.section, self.listing, self.sentence)

    def in_section(self, section: Section) -> "Address":
        """A section of the Corpus page, as it first appears."""
        return Address(Page.CORPUS, self.corpus, self.run, section, sentence=self.sentence)

    def with_run(self, run: int | None) -> "Address":
        """The same place in another run, without what was chosen for this one."""
        listing = replace(self.listing, page=1)
        if listing.other_runs is not None and run in listing.other_runs and self.run:
            # The two runs change places, and the table of Compare keeps its rows.
            others = [self.run if each == run else each for each in listing.other_runs]
            listing = replace(listing, other_runs=tuple(sorted(others)))
        return replace(self, run=run, listing=listing, settings=Settings(), pivot=None, row=None)

    def with_listing(self, **changes: Any) -> "Address":
        """With these fields of the `Listing` changed."""
        return replace(self, listing=replace(self.listing, **changes))

    def with_settings(self, **changes: Any) -> "Address":
        """With these fields of the `Settings` changed."""
        return replace(self, settings=replace(self.settings, **changes))

    def with_export(self, **changes: Any) -> "Address":
        """With these fields of the `ExportChoice` changed."""
        return replace(self, export=replace(self.export, **changes))


@dataclass(frozen=True)
class _Parameters:
    """Reads typed values from a query string. Each is None if it is absent or unreadable."""

    query: Query

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.query.get(name, ())))

    def text(self, name: str) -> str | None:
        values = self.query.get(name)
        return values[-1] if values else None

    def choice(self, name: str, options: Iterable[Choice]) -> Choice | None:
        return next((option for option in options if option == self.text(name)), None)

    def flag(self, name: str) -> bool | None:
        return {"yes": True, "no": False}.get(self.text(name) or "")

    def count(self, name: str) -> int | None:
        return _whole_number(self.text(name) or "")

    def id(self, name: str) -> int | None:
        if name not in self.query:
            return None
        return self.count(name) or NO_SUCH_ID

    def share(self, name: str) -> float | None:
        try:
            value = float(self.text(name) or "")
        except ValueError:
            return None
        return value if 0 <= value <= 1 else None


def _parse_listing(given: _Parameters) -> Listing:
    other_runs = None
    if "other_runs" in given.query:
        other_runs = tuple(filter(None, map(_whole_number, given.texts("other_runs"))))
    kind, detail = given.text("error_kind"), given.text("error")
    return Listing(
        page=given.count("page") or 1,
        order=given.choice("order", _ORDERS) or CORPUS_ORDER,
        text=given.text("text") or "",
        pattern=given.text("pattern") or "",
        within=tuple(filter(None, given.texts("in"))),
        not_in=tuple(filter(None, given.texts("not_in"))),
        match=given.count("match") or 0,
        against=given.id("against"),
        other_runs=other_runs,
        every_method=given.flag("every_method"),
        system=given.text("system"),
        mistake=Mistake(kind, detail or "") if kind else None,
    )


def _parse_settings(given: _Parameters) -> Settings:
    wants_default = given.text("threshold") == METHODS_THRESHOLD
    return Settings(
        method=given.choice("method", METHODS),
        solver=given.choice("solver", FAST_SOLVERS),
        threshold=METHODS_THRESHOLD if wants_default else given.share("threshold"),
        parsers=tuple(filter(None, given.texts("parsers"))),
    )


def _whole_number(text: str) -> int | None:
    try:
        number = int(text)
    except ValueError:
        return None
    return number if 0 <= number <= _LARGEST_ID else None


def _as_texts(value: object) -> list[str]:
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    if isinstance(value, tuple | list):
        # A name with no value at all would vanish, and mean the default.
        return [str(each) for each in value] or [""]
    return [str(value)]
