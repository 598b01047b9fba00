// Holds one request until the server has answered it.
//
// Streamlit drops an event if the connection is down, or if another rerun overtakes it. So the
// request is sent again until its receipt comes. The server carries it out only once.

import { isConnected, isIdle } from "./streamlit.js";

/** @import { Decision, Move, Receipt, Request, ScreenPayload } from "./payloads.js" */

const RETRY_MILLISECONDS = 1000;

export class Outbox {
    /**
     * @param {(request: Request) => void} send
     * @param {() => void} onStall Hears that a request is waiting for a server that is down.
     */
    constructor(send, onStall) {
        this.send = send;
        this.onStall = onStall;
        /** @type {Request | null} */
        this.pending = null;
        this.timer = 0;
    }

    /**
     * @param {Move | Decision} action
     * @param {ScreenPayload} seen What is on the screen.
     */
    post(action, { sentence_key, fingerprint }) {
        this.pending = { id: crypto.randomUUID(), sentence_key, fingerprint, action };
        this.timer = setInterval(() => this.retry(), RETRY_MILLISECONDS);
        if (isConnected()) this.send(this.pending);
        else this.onStall();
    }

    retry() {
        if (!isConnected()) this.onStall();
        else if (this.pending && isIdle()) this.send(this.pending);
    }

    /**
     * @param {Receipt | null} receipt
     * @returns {Request | null} The request that it answers, if that was still waiting.
     */
    settle(receipt) {
        const { pending } = this;
        if (!pending || pending.id !== receipt?.id) return null;
        this.close();
        return pending;
    }

    close() {
        clearInterval(this.timer);
        this.pending = null;
    }
}
