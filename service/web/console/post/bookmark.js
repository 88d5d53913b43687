// Marks in the log where this seat left off: the last entry that was on screen here, or that it sent from anywhere.

/** @import {Session} from "../api/session.js" */
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { recall, remember } from "./stored.js";

const CONFLICTS_REMEMBERED = 200;

/** @param {Session} session @param {HTMLElement} list One row for each entry, newest first. */
export function bookmark(session, list) {
  const mark = h("li.bookmark");
  /** The version that was seen last before the user went away, or 0 if nothing is new. @type {number | undefined} */
  let leftAt;

  /** @param {Api.ConflictHeader} conflict @param {Api.Entry[]} entries */
  return function update(conflict, entries) {
    const latest = entries.at(-1)?.version;
    if (!latest) return;
    const key = `${session.seat.id} ${conflict.id}`;
    const { [key]: seen = 0, ...others } = recall("seen") ?? {};
    if (leftAt === undefined || document.hidden) {
      const version = Math.max(seen, entries.findLast((entry) => isSentBy(session.seat, entry))?.version ?? 0);
      leftAt = version < latest ? version : (leftAt ?? 0);
    }
    if (!document.hidden && seen !== latest)
      remember("seen", { ...Object.fromEntries(Object.entries(others).slice(-CONFLICTS_REMEMBERED)), [key]: latest });
    mark.remove();
    if (!leftAt) return;
    const unshown = entries[0].version - 1 - leftAt;
    mark.textContent =
      unshown > 0 ? `You left off ${counted(unshown, "entry", "entries")} earlier` : "You left off here";
    list.insertBefore(mark, list.children[latest - leftAt] ?? null);
  };
}

/** An amendment and a standing order both write in a seat's name while it is away. @param {Api.Seat} seat @param {Api.Entry} entry */
const isSentBy = ({ id }, { seat, kind, amends, repeats, events }) =>
  seat === id && kind !== "seating" && !amends && !repeats && !events.some(({ type }) => type === "answered_by_order");
