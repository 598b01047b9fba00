"""What the components are given, and what they send back.

`scripts/payloads.d.ts` says the same to the browser code. A test compares the two, and
`python -m tests.support.declarations` writes that file afresh.
"""

from typing import Literal, TypedDict

GraphsAs = Literal["drawing", "outline"]
Tone = Literal["info", "success", "warning", "error"]


class Point(TypedDict):
    x: float
    y: float


class Drawings(TypedDict):
    """SVG for each side, with all text escaped. `centres` has each node's place, by its item."""

    markup: list[str]
    width: float
    height: float
    centres: dict[str, Point]


class Graphs(TypedDict):
    """`outlines` is HTML for each side, with all text escaped. A huge graph has no `drawings`."""

    outlines: list[str]
    drawings: Drawings | None


class PairPayload(TypedDict):
    """One side for each title. With no `shown_as`, the size of the graphs decides."""

    graphs: Graphs
    titles: list[str]
    shown_as: GraphsAs | None


class PickerColumn(TypedDict):
    """A `text` column takes the spare room. A click on the name asks for the order `sort`."""

    name: str
    kind: Literal["", "figure", "text"]
    sort: str
    arrow: str


class PickerRow(TypedDict):
    key: int
    cells: list[str]


class PickerPayload(TypedDict):
    """`chosen` is the key of a row. The scroll position is remembered under `memory`."""

    columns: list[PickerColumn]
    rows: list[PickerRow]
    height: str
    chosen: int | None
    memory: str


class OpenRow(TypedDict):
    kind: Literal["open"]
    key: int


class SortRows(TypedDict):
    kind: Literal["sort"]
    order: str


PickerEvent = OpenRow | SortRows


class Voter(TypedDict):
    """A column of the table of votes."""

    name: str
    detail: str
    reason: str
    abstains: bool


class Cell(TypedDict):
    """What one parser wrote for an item, which may be nothing."""

    text: str
    is_kept: bool


class End(TypedDict):
    """A node that an item touches.

    `near` is the item of the closest node that is drawn. That is the node itself, unless both
    graphs lack it: then it has a `label` to be sketched with.
    """

    near: str
    label: str | None


class Sketch(TypedDict):
    """How to show an item that neither graph has. `line` is for the outline."""

    ends: list[End]
    role: str | None
    line: str


class Row(TypedDict):
    """One item of the vote. A parser with no say on it has None for a cell.

    `stems` are the beginnings of the words in the sentence that the item may stand for.
    """

    key: str
    name: str
    is_root: bool
    is_disputed: bool
    is_ruled: bool
    is_left_out: bool
    cells: list[Cell | None]
    reasons: list[str]
    stems: list[str]
    sketch: Sketch


class Pane(TypedDict):
    """The words above and below a graph."""

    title: str
    figures: str
    flaws: list[str]


class Tab(TypedDict):
    """A choice for the left pane."""

    key: str
    text: str
    is_chosen: bool


class Notice(TypedDict):
    tone: Tone
    text: str


class Place(TypedDict):
    """Where the sentence stands. `source` names the corpus and the run."""

    source: str
    number: int
    sentences: int
    has_previous: bool
    has_next: bool
    has_list: bool
    is_asking: bool


class Offers(TypedDict):
    """What can be decided now. Each text is a button's label or hint, and None disables it."""

    accept: str | None
    undo: str | None
    redo: str | None
    may_rule: bool
    may_use_left: bool


class Receipt(TypedDict):
    """The server's answer to the request `id`. `line` is where edited Penman is at fault."""

    id: str
    is_refused: bool
    message: str | None
    line: int | None


class ScreenPayload(TypedDict):
    """The sentence screen.

    `sentence_key` is the same for as long as the sentence is, and drafts are kept under it.
    `fingerprint` changes with anything that a decision rests on. `question` is the row that is
    being asked about, and `row` the one that the address names.
    """

    sentence_key: str
    fingerprint: str
    receipt: Receipt | None
    place: Place
    text: str
    facts: str
    notices: list[Notice]
    offers: Offers
    graphs: Graphs
    left: Pane
    right: Pane
    tabs: list[Tab]
    voters: list[Voter]
    rows: list[Row]
    question: str | None
    row: str | None
    hints: list[str]
    penman: str


class Step(TypedDict):
    """Along the list; backwards if `by` is negative."""

    kind: Literal["step"]
    by: int


class Jump(TypedDict):
    """To a sentence, by its number as it was typed."""

    kind: Literal["jump"]
    number: str


class ChooseTab(TypedDict):
    kind: Literal["tab"]
    key: str


class BackToList(TypedDict):
    kind: Literal["list"]


class Rule(TypedDict):
    """That a row is as this parser has it, or with no parser that it is not there."""

    kind: Literal["rule"]
    row: str
    parser: str | None


class Review(TypedDict):
    """Accepts the graph on the right, or uses the one on the left."""

    kind: Literal["accept", "use"]


class SaveEdit(TypedDict):
    kind: Literal["save"]
    text: str


class UndoOrRedo(TypedDict):
    kind: Literal["undo", "redo"]


Move = Step | Jump | ChooseTab | BackToList
Decision = Rule | Review | SaveEdit | UndoOrRedo


class Request(TypedDict):
    """An action, with what was on the screen at the time. It is sent until it has a receipt."""

    id: str
    sentence_key: str
    fingerprint: str
    action: Move | Decision
