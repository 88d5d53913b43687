// Sending the command that brings one participant in.

/** @import {Session} from "../api/session.js" */
/** @import {Request} from "./own-dice.js" */
import { sendCommand } from "./own-dice.js";

/** @param {any} command @param {string | null | undefined} seat @returns {Request} */
export const joining = (command, seat) => ({ command, seats: seat ? { [command.participant.id]: seat } : {} });

/** False if the user put their dice away instead. @param {Session} session @param {string} id @param {Element} near @param {Request} request */
export async function bringIn(session, id, near, request) {
  let stored = false;
  await sendCommand(session, near, request, { id, stored: () => (stored = true) });
  return stored;
}
