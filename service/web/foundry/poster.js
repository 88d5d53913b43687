// The active GM's browser follows the table and posts to chat, whether or not Moot's window is open.
//
// The world keeps a cursor, so whoever is the active GM next carries on from there. A card that was posted just
// before a reload or a hand-over is known by its flag.

import { Client, Problem, pause } from "../console/api/client.js";
import { Follower } from "../console/api/follower.js";
import { isNews, post } from "./card.js";
import { address, markPosted, posted, tokensFor } from "./settings.js";

/** A whole evening played without Foundry should not flood its chat. */
const MAX_CATCH_UP = 50;
const RETRY_SECONDS = 3;
const UNSEATED = "Moot’s rolls reach chat through the active GM, and that is you. Open Moot and take your seat.";

/** Everything that it reads is safe to post, although its token is a GM's. */
class Spectator extends Client {
  /** @override @type {Client["send"]} */
  send = (route, parameters, options) => super.send(route, { ...parameters, as: "spectator" }, options);
}

let life = new AbortController();
/** @type {Promise<unknown>} */
let work = Promise.resolve();

/** Call it when the seat or the active GM has changed. */
export function restartPosting() {
  life.abort();
  const { signal } = (life = new AbortController());
  if (game.user.isActiveGM) work = work.then(() => inOneTab(() => keepPosting(signal)));
}

/** Each of a GM's tabs is the active GM. A page served over plain HTTP has no locks. @param {() => Promise<void>} job */
const inOneTab = (job) => navigator.locks?.request(`moot ${game.world.id} ${game.userId}`, job) ?? job();

/** @param {AbortSignal} signal */
async function keepPosting(signal) {
  const client = new Spectator(address(), tokensFor(address()).get);
  while (!signal.aborted) {
    try {
      if (!client.token()) return warnUnseated();
      await follow(client, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Problem && error.status === 401) return warnUnseated();
      console.warn("Moot could not post to chat, and will try again.", error);
      await pause(RETRY_SECONDS, signal);
    }
  }
}

const warnUnseated = () => void ui.notifications.warn(UNSEATED);

/** @param {Client} client @param {AbortSignal} signal */
async function follow(client, signal) {
  const { id, cursor: now } = (await client.call("GET /v1/me")).table;
  if (signal.aborted) return;
  // A table that was restored from a backup may be behind the world's cursor.
  const cursor = Math.min(Math.max(posted()[id] ?? now, now - MAX_CATCH_UP), now);
  if (cursor !== posted()[id]) await markPosted(id, cursor);
  for await (const entry of entriesOf(client, { id, cursor }, signal)) {
    const conflict = isNews(entry) && (await client.call("GET /v1/conflicts/{id}", { id: entry.conflict }));
    if (signal.aborted) return;
    if (conflict) await post(entry, conflict.title);
    await markPosted(id, entry.cursor);
  }
}

/** @param {Client} client @param {Pick<Api.Table, "id" | "cursor">} table @param {AbortSignal} signal */
async function* entriesOf(client, table, signal) {
  /** @type {(Api.Entry | Problem)[]} */
  const heard = [];
  let wake = () => {};
  const hear = (/** @type {Api.Entry | Problem} */ news) => (heard.push(news), wake());
  const follower = new Follower(client, table, { entry: hear, ended: hear, connection() {} });
  signal.addEventListener("abort", () => wake());
  try {
    while (!signal.aborted) {
      const next = heard.shift();
      if (next instanceof Problem) throw next;
      if (next) yield next;
      else await new Promise((resolve) => (wake = () => resolve(null)));
    }
  } finally {
    follower.stop();
  }
}
