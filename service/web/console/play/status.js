// Where a conflict stands for this seat, in a few words. The game's own `prompt` says the rest.

/** @import {Session} from "../api/session.js" */
import { isolated, listed } from "../ui/words.js";

/** @param {Session} session @param {Api.ConflictHeader} conflict */
export function status(session, conflict) {
  if (conflict.finished) return { kind: "over", headline: "Finished" };
  if (session.isAwaitedIn(conflict)) return { kind: "yours", headline: "Your turn" };
  const awaited = conflict.cast.filter((each) => conflict.waiting_for.includes(each.id));
  const names = [...awaited.map((each) => isolated(each.name)), ...(conflict.waiting_for_gm ? ["the GM"] : [])];
  if (!names.length) return { kind: "waiting", headline: "Open" };
  return { kind: "waiting", headline: `Waiting for ${names.length > 3 ? `${names.length} others` : listed(names)}` };
}
