// The component for the sentence screen. It turns clicks and keys into requests to the server,
// and keeps the user's place from one payload to the next. It decides nothing.

import { forgetSavedDraft } from "./editor.js";
import { freshRoot, make } from "./elements.js";
import { keyForScreen } from "./keys.js";
import { Layout, notice } from "./layout.js";
import { Outbox } from "./outbox.js";
import { noteInAddress, pageContents, pageScroll, restingPicker } from "./streamlit.js";

/** @import { Listener } from "./layout.js" */
/** @import { Decision, Move, Notice, Receipt, Request, Row, ScreenPayload } from "./payloads.js" */
/** @import { Mounting } from "./streamlit.js" */

// A key pressed this soon after another sentence or question has come up was meant for the last.
const GLANCE_MILLISECONDS = 350;
const LEAST_HEIGHT = 420;
const BOTTOM_MARGIN = 10;

/** @type {Notice} */
const TOO_SOON = {
    tone: "warning",
    text: "That came while the screen was changing, so it was not used.",
};
/** @type {Notice} */
const SERVER_DOWN = {
    tone: "warning",
    text: "Not done yet: the server cannot be reached. Keep this tab open, and your last action "
        + "is sent when the server is back.",
};

class Screen {
    /**
     * @param {HTMLElement} root
     * @param {ScreenPayload} data
     * @param {(request: Request) => void} send
     */
    constructor(root, data, send) {
        this.root = root;
        this.data = data;
        this.outbox = new Outbox(send, () => this.say(SERVER_DOWN));
        this.messages = make("div", { className: "messages" });
        /** @type {Array<() => void>} What was asked for while a request was under way. */
        this.queue = [];
        this.glanceTimer = 0;
        /** @type {Listener} */
        this.listener = {
            select: key => this.select(key),
            rule: (row, parser) => this.rule(row, parser),
            step: by => this.step(by),
            move: move => this.move(move),
            decide: decision => this.decide(decision),
            accept: () => this.accept(),
            save: () => this.decide({ kind: "save", text: this.layout.editor.text }),
            close: () => this.edit(false),
            toggleEditor: () => this.edit(!this.layout.isEditing),
        };
        this.layout = new Layout(data, this.listener, { isEditing: null, wantsAllRows: false });
        this.putOnPage();
        this.select(data.question ?? data.row);
        this.showBusy();

        this.listening = new AbortController();
        const { signal } = this.listening;
        // Ahead of Streamlit, for which R means "run the page again".
        addEventListener("keydown", event => this.press(event), { signal, capture: true });
        addEventListener("resize", () => this.arrange(), { signal });
        // What stands above the screen can come and go.
        this.watching = new ResizeObserver(() => {
            if (this.height !== root.style.height) this.arrange();
        });
        this.watching.observe(pageContents());
    }

    close() {
        this.listening.abort();
        this.watching.disconnect();
        this.outbox.close();
    }

    // Drawing

    /** Down to the bottom of the window. */
    get height() {
        const top = this.root.getBoundingClientRect().top + pageScroll();
        return `${Math.max(Math.floor(innerHeight - top - BOTTOM_MARGIN), LEAST_HEIGHT)}px`;
    }

    arrange() {
        this.root.style.height = this.height;
        this.layout.arrange();
    }

    putOnPage() {
        this.root.replaceChildren(...this.layout.elements);
        // Here a message covers nothing, and moves nothing under the pointer.
        this.layout.votes.foot.prepend(this.messages);
        this.arrange();
    }

    /**
     * Takes the next payload.
     * @param {ScreenPayload} data
     */
    update(data) {
        if (data === this.data) return;
        const before = this.data;
        this.data = data;
        const isNewSentence = data.sentence_key !== before.sentence_key;
        const isNewQuestion = data.question !== null && data.question !== before.question;
        const answered = this.outbox.settle(data.receipt);
        const done = data.receipt?.is_refused ? null : answered;
        if (done?.action.kind === "save") forgetSavedDraft(done.sentence_key, done.action.text);

        const isReviewed = done !== null && ["save", "accept", "use"].includes(done.action.kind);
        this.draw(isNewSentence ? null : this.layout.isEditing && !isReviewed);
        if (isNewSentence || isNewQuestion) {
            this.select(data.question ?? data.row);
            this.startGlance();
        }
        if (data.place.source !== before.place.source) restingPicker()?.blur();
        if (answered && data.receipt) this.showReceipt(data.receipt);
        else if (isNewSentence) this.say(null);
        this.showBusy();
        while (this.queue.length && !this.outbox.pending) this.queue.shift()?.();
    }

    /** @param {boolean | null} isEditing */
    draw(isEditing) {
        const earlier = this.layout;
        const { caret } = earlier.editor;
        const { scrollTop } = earlier.votes.body;
        const wantsAllRows = earlier.votes.allRows.checked;
        this.layout = new Layout(this.data, this.listener, { isEditing, wantsAllRows });
        this.putOnPage();
        if (earlier.data.sentence_key !== this.data.sentence_key) return;
        this.layout.panes.lookLike(earlier.panes);
        this.layout.votes.body.scrollTop = scrollTop;
        this.select(earlier.row?.key ?? null);
        if (caret !== null) this.layout.editor.focus(caret);
    }

    /** @param {Receipt} receipt */
    showReceipt({ is_refused, message, line }) {
        if (message !== null) this.say({ tone: is_refused ? "error" : "info", text: message });
        else if (this.messages.textContent !== TOO_SOON.text) this.say(null);
        if (line !== null) this.layout.editor.showFault(line);
        // What was to follow counted on this having been done.
        if (is_refused) this.queue = [];
    }

    /** @param {Notice | null} message */
    say(message) {
        if (message?.text === this.messages.textContent) return;
        this.messages.replaceChildren(...(message ? [notice(message)] : []));
        this.layout.votes.foot.scrollTop = 0;
    }

    startGlance() {
        clearTimeout(this.glanceTimer);
        this.glanceTimer = setTimeout(() => {
            this.glanceTimer = 0;
            this.showBusy();
        }, GLANCE_MILLISECONDS);
    }

    showBusy() {
        this.root.ariaBusy = String(this.outbox.pending !== null || this.glanceTimer !== 0);
    }

    // What needs no server

    /** @param {string | null} key */
    select(key) {
        this.layout.select(key);
        noteInAddress("row", this.layout.row?.key ?? null);
    }

    /** @param {number} by */
    selectBeside(by) {
        const rows = this.layout.votes.visibleRows;
        const at = rows.findIndex(row => row === this.layout.row);
        const beside = rows[Math.min(Math.max(at + by, 0), rows.length - 1)];
        if (beside) this.select(beside.key);
    }

    /** @param {boolean} isEditing */
    edit(isEditing) {
        this.draw(isEditing);
        if (isEditing) this.layout.editor.focus(0);
    }

    // Requests

    /** @param {Move | Decision} action */
    post(action) {
        this.say(null);
        this.outbox.post(action, this.data);
        this.showBusy();
    }

    /** @param {Move} move */
    move(move) {
        if (this.outbox.pending) this.queue.push(() => this.move(move));
        else this.post(move);
    }

    /** @param {number} by */
    step(by) {
        const { has_next, has_previous } = this.data.place;
        if (this.outbox.pending) this.queue.push(() => this.step(by));
        else if (by > 0 ? has_next : has_previous) this.post({ kind: "step", by });
    }

    /** @param {Decision} decision */
    decide(decision) {
        if (this.outbox.pending) this.say(TOO_SOON);
        else this.post(decision);
    }

    /** Accepts what the right pane shows, which is the edit while the editor is open. */
    accept() {
        const { isEditing, editor } = this.layout;
        if (isEditing && editor.isChanged) this.listener.save();
        else if (this.data.offers.accept !== null) this.decide({ kind: "accept" });
        else if (isEditing) this.edit(false);
    }

    /**
     * @param {Row} row
     * @param {string | null} parser
     */
    rule(row, parser) {
        const followsRuling = this.outbox.pending?.action.kind === "rule";
        if (followsRuling && !this.data.place.is_asking) {
            const sentenceKey = this.data.sentence_key;
            this.queue.push(() => this.ruleIfUnchanged(sentenceKey, row, parser));
        } else {
            this.decide({ kind: "rule", row: row.key, parser });
        }
    }

    /**
     * Makes a ruling that had to wait for another, if its row still offers the same choices.
     * @param {string} sentenceKey
     * @param {Row} seen
     * @param {string | null} parser
     */
    ruleIfUnchanged(sentenceKey, seen, parser) {
        /** @param {Row} row */
        const choices = row => JSON.stringify([row.key, row.cells.map(cell => cell?.text)]);
        const isOffered = this.data.rows.some(row => choices(row) === choices(seen));
        if (isOffered && sentenceKey === this.data.sentence_key) this.rule(seen, parser);
        else this.say(TOO_SOON);
    }

    // Keys

    /** @param {KeyboardEvent} event */
    press(event) {
        if (!this.root.isConnected) {
            this.close();
            return;
        }
        const key = keyForScreen(event);
        if (key === null) return;
        const look = this.lookFor(key);
        const decide = this.decisionFor(key);
        if (!look && !decide) return;
        event.preventDefault();
        event.stopPropagation();
        // A key that is held down moves on as fast as the server does, and decides only once.
        if (event.repeat && (!key.startsWith("arrow") || this.outbox.pending)) return;
        if (look) look();
        else if (this.glanceTimer) this.say(TOO_SOON);
        else decide?.();
    }

    /**
     * @param {string} key
     * @returns {(() => void) | undefined} What a key does that stores nothing.
     */
    lookFor(key) {
        switch (key) {
            case "arrowleft": return () => this.step(-1);
            case "arrowright": return () => this.step(1);
            case "arrowup": return () => this.selectBeside(-1);
            case "arrowdown": return () => this.selectBeside(1);
            case "e": return () => this.edit(true);
            case "o": return () => this.layout.switchGraphs();
        }
    }

    /**
     * @param {string} key
     * @returns {(() => void) | undefined}
     */
    decisionFor(key) {
        if (key === "a") return () => this.accept();
        if (key === "u") return () => this.decide({ kind: "undo" });
        if (key === "r") return () => this.decide({ kind: "redo" });
        const { row } = this.layout;
        if (!row || !/^\d$/.test(key)) return undefined;
        if (key === "0") return () => this.rule(row, null);
        const voter = this.data.voters[Number(key) - 1];
        return voter && (() => this.rule(row, voter.name));
    }
}

/** @type {WeakMap<ShadowRoot, Screen>} */
const screens = new WeakMap();

/** @param {Mounting<ScreenPayload, Request>} mounting */
export default function showScreen({ data, parentElement, setTriggerValue }) {
    let screen = screens.get(parentElement);
    if (screen) {
        screen.update(data);
    } else {
        const root = freshRoot(parentElement, "screen");
        screen = new Screen(root, data, request => setTriggerValue("event", request));
        screens.set(parentElement, screen);
    }
    // Streamlit calls this when the component leaves the page, but also when a later payload
    // has overtaken this one.
    return () => {
        if (!screen.root.isConnected) screen.close();
    };
}
