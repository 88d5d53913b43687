// What one seat knows of its table. It is always read afresh from the API, and never worked out from events.

/** @import {Client} from "./client.js" */
import { Problem } from "./client.js";

const LOG_STEP = 40;
const LOG_PAGE = 1000;

/**
 * @typedef {object} Play The conflict that is on screen.
 * @property {Api.Conflict} conflict
 * @property {Api.Conflict | null} past The same at an earlier version, while the user steps through history.
 * @property {Api.MoveList} moves
 * @property {Api.Entry[]} entries The latest, oldest first.
 */

export class Session {
  /** @type {Api.Seat[]} */ seats = [];
  /** @type {Api.Conflict[]} */ conflicts = [];
  /** @type {Play | null} */ play = null;
  /** @type {string | null} */ conflictId = null;
  /** @type {number | null} */ at = null;
  moreConflicts = false;
  conflictsWanted = 20;
  changed = () => {};
  /** @type {(error: unknown) => void} */
  failed = (error) => {
    throw error;
  };
  #listIsStale = true;
  #depth = LOG_STEP;
  #latest = Promise.resolve();
  /** @type {Promise<void> | null} */ #queued = null;

  /** @param {Client} client @param {Api.Me} me @param {Api.RulesetInfo[]} games */
  constructor(client, me, games) {
    this.client = client;
    this.seat = me.seat;
    this.table = me.table;
    this.games = games;
  }

  get isGm() {
    return this.seat.role === "gm";
  }

  /** Who can play a participant. @returns {[string | null, string][]} */
  get playerOptions() {
    const players = this.seats.filter((seat) => seat.role === "player");
    return [[null, "The GM"], ...players.map((seat) => /** @type {[string, string]} */ ([seat.id, seat.name]))];
  }

  /** @param {Api.CastMember} member */
  plays(member) {
    return member.seat ? member.seat === this.seat.id : this.isGm;
  }

  /** @param {Api.Conflict} conflict */
  isAwaitedIn({ cast, waiting_for, waiting_for_gm }) {
    return (waiting_for_gm && this.isGm) || cast.some((each) => waiting_for.includes(each.id) && this.plays(each));
  }

  /** @param {string} id */
  game(id) {
    return this.games.find((each) => each.id === id);
  }

  /** @param {string | null} id */
  open(id) {
    [this.conflictId, this.at, this.#depth] = [id, null, LOG_STEP];
    return this.catchUp();
  }

  /** @param {number | null} version */
  lookAt(version) {
    this.at = version;
    return this.refresh();
  }

  readFurtherBack() {
    this.#depth += 4 * LOG_STEP;
    return this.refresh();
  }

  /** Resolves once something read after this call is on screen, or has failed. A burst of calls makes one reading. */
  refresh() {
    const read = () => {
      this.#queued = null;
      return (this.#latest = this.#read().catch(this.failed));
    };
    return (this.#queued ??= this.#latest.then(read, read));
  }

  /** Reads the list of conflicts too. */
  catchUp() {
    this.#listIsStale = true;
    return this.refresh();
  }

  async #read() {
    const { conflictId, at } = this;
    const seats = this.client.call("GET /v1/tables/{table}/seats", { table: this.table.id });
    const [{ items }, play] = await Promise.all([seats, this.#readPlay(conflictId, at), this.#readList()]);
    if (conflictId !== this.conflictId || at !== this.at) return;
    this.seats = items;
    this.seat = items.find((each) => each.id === this.seat.id) ?? this.seat;
    this.play = play;
    this.conflictId = play && conflictId;
    this.conflicts = this.conflicts.map((each) => (each.id === play?.conflict.id ? play.conflict : each));
    this.changed();
  }

  async #readList() {
    if (!this.#listIsStale) return;
    this.#listIsStale = false;
    const parameters = { table: this.table.id, limit: this.conflictsWanted };
    const page = await this.client.call("GET /v1/tables/{table}/conflicts", parameters);
    [this.conflicts, this.moreConflicts] = [page.items, page.next !== null];
  }

  /** @param {string | null} id @param {number | null} at @returns {Promise<Play | null>} */
  async #readPlay(id, at) {
    if (!id) return null;
    try {
      const [conflict, past, moves] = await Promise.all([
        this.client.call("GET /v1/conflicts/{id}", { id }),
        at ? this.client.call("GET /v1/conflicts/{id}", { id, at }) : null,
        this.client.call("GET /v1/conflicts/{id}/moves", { id }),
      ]);
      return { conflict, past, moves, entries: await this.#readLog(conflict, at) };
    } catch (error) {
      if (error instanceof Problem && error.status === 404) return null;
      throw error;
    }
  }

  /** It reaches back to whatever is disputed or looked at. @param {Api.Conflict} conflict @param {number | null} at */
  async #readLog({ id, version, disputes }, at) {
    const first = Math.min(version - this.#depth + 1, at ?? version, ...disputes.map((each) => each.version));
    const entries = [];
    for (let after = Math.max(first - 1, 0); after < version; after += LOG_PAGE) {
      const limit = Math.min(version - after, LOG_PAGE);
      entries.push(...(await this.client.call("GET /v1/conflicts/{id}/log", { id, after, limit })).items);
    }
    return entries;
  }
}
