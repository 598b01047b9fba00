// Written from payloads.py by `python -m tests.support.declarations`. Do not edit.

export type GraphsAs = "drawing" | "outline";

export type Tone = "info" | "success" | "warning" | "error";

export interface Point {
    x: number;
    y: number;
}

/**
 * SVG for each side, with all text escaped. `centres` has each node's place, by its item.
 */
export interface Drawings {
    markup: Array<string>;
    width: number;
    height: number;
    centres: Record<string, Point>;
}

/**
 * `outlines` is HTML for each side, with all text escaped. A huge graph has no `drawings`.
 */
export interface Graphs {
    outlines: Array<string>;
    drawings: Drawings | null;
}

/**
 * One side for each title. With no `shown_as`, the size of the graphs decides.
 */
export interface PairPayload {
    graphs: Graphs;
    titles: Array<string>;
    shown_as: "drawing" | "outline" | null;
}

/**
 * A `text` column takes the spare room. A click on the name asks for the order `sort`.
 */
export interface PickerColumn {
    name: string;
    kind: "" | "figure" | "text";
    sort: string;
    arrow: string;
}

export interface PickerRow {
    key: number;
    cells: Array<string>;
}

/**
 * `chosen` is the key of a row. The scroll position is remembered under `memory`.
 */
export interface PickerPayload {
    columns: Array<PickerColumn>;
    rows: Array<PickerRow>;
    height: string;
    chosen: number | null;
    memory: string;
}

export interface OpenRow {
    kind: "open";
    key: number;
}

export interface SortRows {
    kind: "sort";
    order: string;
}

export type PickerEvent = OpenRow | SortRows;

/**
 * A column of the table of votes.
 */
export interface Voter {
    name: string;
    detail: string;
    reason: string;
    abstains: boolean;
}

/**
 * What one parser wrote for an item, which may be nothing.
 */
export interface Cell {
    text: string;
    is_kept: boolean;
}

/**
 * A node that an item touches.
 *
 * `near` is the item of the closest node that is drawn. That is the node itself, unless both
 * graphs lack it: then it has a `label` to be sketched with.
 */
export interface End {
    near: string;
    label: string | null;
}

/**
 * How to show an item that neither graph has. `line` is for the outline.
 */
export interface Sketch {
    ends: Array<End>;
    role: string | null;
    line: string;
}

/**
 * One item of the vote. A parser with no say on it has None for a cell.
 *
 * `stems` are the beginnings of the words in the sentence that the item may stand for.
 */
export interface Row {
    key: string;
    name: string;
    is_root: boolean;
    is_disputed: boolean;
    is_ruled: boolean;
    is_left_out: boolean;
    cells: Array<Cell | null>;
    reasons: Array<string>;
    stems: Array<string>;
    sketch: Sketch;
}

/**
 * The words above and below a graph.
 */
export interface Pane {
    title: string;
    figures: string;
    flaws: Array<string>;
}

/**
 * A choice for the left pane.
 */
export interface Tab {
    key: string;
    text: string;
    is_chosen: boolean;
}

export interface Notice {
    tone: "info" | "success" | "warning" | "error";
    text: string;
}

/**
 * Where the sentence stands. `source` names the corpus and the run.
 */
export interface Place {
    source: string;
    number: number;
    sentences: number;
    has_previous: boolean;
    has_next: boolean;
    has_list: boolean;
    is_asking: boolean;
}

/**
 * What can be decided now. Each text is a button's label or hint, and None disables it.
 */
export interface Offers {
    accept: string | null;
    undo: string | null;
    redo: string | null;
    may_rule: boolean;
    may_use_left: boolean;
}

/**
 * The server's answer to the request `id`. `line` is where edited Penman is at fault.
 */
export interface Receipt {
    id: string;
    is_refused: boolean;
    message: string | null;
    line: number | null;
}

/**
 * The sentence screen.
 *
 * `sentence_key` is the same for as long as the sentence is, and drafts are kept under it.
 * `fingerprint` changes with anything that a decision rests on. `question` is the row that is
 * being asked about, and `row` the one that the address names.
 */
export interface ScreenPayload {
    sentence_key: string;
    fingerprint: string;
    receipt: Receipt | null;
    place: Place;
    text: string;
    facts: string;
    notices: Array<Notice>;
    offers: Offers;
    graphs: Graphs;
    left: Pane;
    right: Pane;
    tabs: Array<Tab>;
    voters: Array<Voter>;
    rows: Array<Row>;
    question: string | null;
    row: string | null;
    hints: Array<string>;
    penman: string;
}

/**
 * Along the list; backwards if `by` is negative.
 */
export interface Step {
    kind: "step";
    by: number;
}

/**
 * To a sentence, by its number as it was typed.
 */
export interface Jump {
    kind: "jump";
    number: string;
}

export interface ChooseTab {
    kind: "tab";
    key: string;
}

export interface BackToList {
    kind: "list";
}

/**
 * That a row is as this parser has it, or with no parser that it is not there.
 */
export interface Rule {
    kind: "rule";
    row: string;
    parser: string | null;
}

/**
 * Accepts the graph on the right, or uses the one on the left.
 */
export interface Review {
    kind: "accept" | "use";
}

export interface SaveEdit {
    kind: "save";
    text: string;
}

export interface UndoOrRedo {
    kind: "undo" | "redo";
}

export type Move = Step | Jump | ChooseTab | BackToList;

export type Decision = Rule | Review | SaveEdit | UndoOrRedo;

/**
 * An action, with what was on the screen at the time. It is sent until it has a receipt.
 */
export interface Request {
    id: string;
    sentence_key: string;
    fingerprint: string;
    action: Step | Jump | ChooseTab | BackToList | Rule | Review | SaveEdit | UndoOrRedo;
}
