// For the list of this browser's seats: the conflicts in which a seat is awaited.

/** @import {Client} from "../api/client.js" */
import { Problem } from "../api/client.js";
import { Session } from "../api/session.js";
import { waitingSince } from "../post/waiting.js";
import { fill, h } from "../ui/dom.js";

const REFRESH_SECONDS = 30;

/** It fills itself in, so that a slow table holds up no other. @param {Client} client @param {Api.Seat} seat */
export function turnsOf(client, seat) {
  const node = h("div.turns");
  async function read() {
    try {
      const me = await client.call("GET /v1/me");
      const session = new Session(client, me, []);
      const awaited = (await unfinished(client, seat.table)).filter((each) => session.isAwaitedIn(each));
      const link = (/** @type {Api.ConflictHeader} */ conflict) =>
        h(
          "a",
          { href: `#seat=${seat.id}&conflict=${conflict.id}`, "data-key": conflict.id },
          h("span.tag.yours", "Your turn"),
          h("bdi", conflict.title),
          waitingSince(session, conflict),
        );
      fill(node, awaited.map(link));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.status === 401) return fill(node, h("p.hint", "This seat was removed, or given a new link."));
      fill(node, h("p.hint", "Moot could not say whose turn it is."));
    }
    setTimeout(() => node.isConnected && read(), REFRESH_SECONDS * 1000);
  }
  if (seat.role !== "spectator") read();
  return node;
}

/** @param {Client} client @param {string} table @param {number} [after] @returns {Promise<Api.ConflictHeader[]>} */
async function unfinished(client, table, after) {
  const { items, next } = await client.call("GET /v1/tables/{table}/conflicts", { table, finished: false, after });
  return next === null ? items : [...items, ...(await unfinished(client, table, next))];
}
