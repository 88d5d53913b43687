// How long the table has waited, and what has been arranged for those who are away.

/** @import {Session} from "../api/session.js" */
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isolated, listed, moment } from "../ui/words.js";

/** When this seat's own wait began, or else the longest. @param {Session} session @param {Api.ConflictHeader} conflict */
export function waitBegan(session, { cast, waiting_since }) {
  const own = cast.flatMap((each) => (session.plays(each) && each.waiting_since) || []);
  return own.sort((one, other) => Date.parse(one) - Date.parse(other))[0] ?? waiting_since;
}

/** @param {Session} session @param {Api.ConflictHeader} conflict */
export function waitingSince(session, conflict) {
  const began = waitBegan(session, conflict);
  return began && h("span.since", "Waiting since ", h("time", { datetime: began }, moment(began)));
}

/** The orders and loans that bear on this seat, each with its remedy. @param {Session} session @param {Api.ConflictHeader} conflict */
export function absenceNotes(session, { id, cast, held_orders, finished }) {
  const { client, seat } = session;
  const nameOf = (/** @type {string | null} */ id) =>
    isolated(session.seats.find((each) => each.id === id)?.name ?? "another player");
  const held = cast.filter((each) => held_orders.includes(each.id)).map((each) => isolated(each.name));
  const resume = () => session.write("POST /v1/conflicts/{id}/standing-orders", {}, { id });
  const withdraw = () => client.call("DELETE /v1/me/standing-orders").then(() => session.refresh());

  /** @param {Api.CastMember} member */
  function loan({ id: character, name, seat: deputy, lent_by }) {
    const takeBack = () => client.call("DELETE /v1/me/loans/{character}", { character }).then(() => session.refresh());
    if (lent_by === seat.id)
      return note(`${nameOf(deputy)} plays ${isolated(name)} for you.`, button(`Take ${name} back`, takeBack));
    return lent_by && deputy === seat.id && note(`You play ${isolated(name)} for ${nameOf(lent_by)}.`);
  }

  if (finished) return [];
  return [
    held.length > 0 &&
      note(
        `Since the undo, standing orders leave the answer to ${listed(held)}.`,
        session.isGm && button("Let the orders answer", resume),
      ),
    cast.some((each) => each.standing_orders && each.seat === seat.id) &&
      note("Your standing orders decline your reactions.", button("Wait for me again", withdraw)),
    ...cast.map(loan),
  ];
}

/** @param {string} text @param {HTMLElement | false} [remedy] */
const note = (text, remedy) => h("p.absence", h("span.grow", text), remedy);
