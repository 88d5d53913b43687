// Follows a table's log with no gap and no repeat: by a stream, or by long-polling where a proxy buffers streams.
//
// A browser has six connections to a host for all its tabs. So only the tab that was last in use holds one open. The
// others ask briefly, now and then and whenever that tab hears something.

/** @import {Client} from "./client.js" */
import { Problem, pause } from "./client.js";

const FIRST_FRAME_SECONDS = 3;
const SILENCE_SECONDS = 25;
const STREAM_TRIES = 3;
const POLL_SECONDS = 20;
const GLANCE_SECONDS = 3;

/**
 * @typedef {object} Listener
 * @property {(entry: Api.Entry) => void} entry
 * @property {() => void} [seats] Called when the table's seats have changed.
 * @property {(live: boolean) => void} connection Called when the connection is lost, and when it is back.
 * @property {(problem: Problem) => void} ended The token was revoked, or the cursor is no longer in the log.
 */

export class Follower {
  #stopped = new AbortController();
  #attempt = new AbortController();
  #claim = 0;
  /** Streams in a row that gave nothing. */
  #fruitless = 0;
  #failures = 0;

  /**
   * @param {Client} client @param {Pick<Api.Table, "id" | "cursor">} table @param {Listener} listener
   * @param {import("./client.js").Parameters} [query] Sent with each request.
   */
  constructor(client, table, listener, query = {}) {
    this.query = query;
    this.client = client;
    this.table = table.id;
    this.cursor = table.cursor;
    this.listener = listener;
    this.tabs = new BroadcastChannel(`moot ${client.baseUrl}`);
    this.tabs.onmessage = ({ data }) => this.#hear(data);
    const signal = this.#stopped.signal;
    addEventListener("focus", () => this.#claim || this.#take(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#take(), { signal });
    addEventListener("online", () => this.#attempt.abort(), { signal });
    addEventListener("pagehide", () => this.#leave(), { signal });
    this.#take();
    this.#run();
  }

  stop() {
    if (this.#stopped.signal.aborted) return;
    this.#leave();
    this.#stopped.abort();
    this.tabs.close();
  }

  #take() {
    this.#claim = Date.now() + Math.random();
    this.tabs.postMessage({ claim: this.#claim });
    this.#attempt.abort();
  }

  #leave() {
    if (this.#claim) this.tabs.postMessage({ free: true });
    this.#claim = 0;
    this.#attempt.abort();
  }

  /** @param {{claim?: number, free?: boolean, news?: string}} message */
  #hear({ claim = 0, free, news }) {
    if (free) return this.#take();
    if (claim > this.#claim) this.#claim = 0;
    if (!this.#claim && (claim || news === this.table)) this.#attempt.abort();
  }

  async #run() {
    while (!this.#stopped.signal.aborted) {
      const { signal } = (this.#attempt = new AbortController());
      try {
        if (this.#claim && !this.#failures && this.#fruitless < STREAM_TRIES) await this.#stream(signal);
        else await this.#poll(signal);
      } catch (error) {
        if (!signal.aborted) await this.#recover(error, signal);
      }
    }
  }

  /** @param {unknown} error @param {AbortSignal} signal */
  async #recover(error, signal) {
    if (error instanceof Problem && ["unauthorized", "cursor_ahead"].includes(error.code)) {
      this.stop();
      return this.listener.ended(error);
    }
    if (++this.#failures === 2) this.listener.connection(false);
    await pause(Math.min(this.#failures / 4, 5), signal);
  }

  /** @param {AbortSignal} signal */
  async #stream(signal) {
    const giveUp = () => {
      this.#fruitless = STREAM_TRIES;
      this.#attempt.abort();
    };
    let timer = setTimeout(giveUp, FIRST_FRAME_SECONDS * 1000);
    try {
      const parameters = { ...this.query, table: this.table, after: this.cursor };
      const response = await this.client.send("GET /v1/tables/{table}/stream", parameters, { signal });
      for await (const lines of linesOf(response)) {
        this.#fruitless = 0;
        clearTimeout(timer);
        timer = setTimeout(giveUp, SILENCE_SECONDS * 1000);
        this.#deliver(lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5))));
        if (lines.includes(": seats")) this.listener.seats?.();
      }
    } finally {
      if (!signal.aborted) this.#fruitless++;
      clearTimeout(timer);
    }
    await pause(0.5, signal);
  }

  /**
   * After a failure it does not wait, so that a connection is known to be back at once.
   * @param {AbortSignal} attempt
   */
  async #poll(attempt) {
    const wait = this.#claim && !this.#failures ? POLL_SECONDS : 0;
    const signal = AbortSignal.any([attempt, AbortSignal.timeout((wait + 10) * 1000)]);
    const parameters = { ...this.query, table: this.table, after: this.cursor, wait };
    const response = await this.client.send("GET /v1/tables/{table}/log", parameters, { signal });
    const { items, seats_changed } = /** @type {Api.Reply<"GET /v1/tables/{table}/log">} */ (await response.json());
    this.#deliver(items);
    if (seats_changed) this.listener.seats?.();
    if (!items.length) await pause(this.#claim ? 0.2 : GLANCE_SECONDS, attempt);
  }

  /** @param {Api.Entry[]} entries */
  #deliver(entries) {
    if (this.#stopped.signal.aborted) return;
    if (this.#failures >= 2) this.listener.connection(true);
    this.#failures = 0;
    if (entries.length && this.#claim) this.tabs.postMessage({ news: this.table });
    for (const entry of entries) {
      this.cursor = entry.cursor;
      this.listener.entry(entry);
    }
  }
}

/** The whole lines of each chunk. @param {Response} response */
async function* linesOf(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield lines;
  }
}
