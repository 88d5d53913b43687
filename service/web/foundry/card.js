// One entry of the log as a chat card, with its new dice as Foundry rolls. The entry is as a spectator sees it.

import { h } from "../console/ui/dom.js";

/** @typedef {Api.Entry["events"][number]} Happening */

const RULINGS = ["undo", "amendment"];

/** @param {Api.Entry} entry */
export const isNews = (entry) => [...RULINGS, "reveal"].includes(entry.kind) || entry.events.some(isFresh);

/** @param {Happening} event @returns {event is Api.Rolled} */
const isFresh = (event) => event.type === "rolled" && freshFaces(event).length > 0;

/** Those that an amendment did not keep from an earlier roll. @param {Api.Rolled} roll */
function freshFaces({ faces, kept = [] }) {
  const fresh = [...faces];
  for (const face of kept) fresh.splice(fresh.indexOf(face), 1);
  return fresh;
}

/** @param {Api.Entry} heard @param {string} title */
export async function post(heard, title) {
  // Chat has never seen the dice of a roll that is being revealed, though they are not new.
  const entry = heard.kind === "reveal" ? { ...heard, events: heard.events.map((event) => ({ ...event, kept: [] })) } : heard;
  const { hash, conflict, version, events } = entry;
  if (game.messages.some((message) => message.getFlag("moot", "entry") === hash)) return;
  const rolls = events.filter(isFresh).map(foundryRoll);
  const message = {
    // Should two browsers post at the same instant, they make one document.
    _id: hash.slice(0, 16),
    speaker: { alias: "Moot" },
    content: inert(card(entry, title).outerHTML),
    rolls,
    sound: rolls.length ? CONFIG.sounds.dice : null,
    flags: { moot: { entry: hash, conflict, version } },
  };
  // The GM's own roll mode may be a private one. Version 14 renamed the option.
  const mode = game.release.generation < 14 ? /** @type {const} */ ({ rollMode: "publicroll" }) : { messageMode: "public" };
  await ChatMessage.create(message, { keepId: true, ...mode });
}

/** A die that is given its results counts as rolled, so Foundry rolls nothing itself. @param {Api.Rolled} roll */
function foundryRoll(roll) {
  const { Die, FateDie } = foundry.dice.terms;
  // Only a Fudge die has labels. Moot numbers its faces from 1, and Foundry from -1.
  const results = freshFaces(roll).map((face) => ({ result: roll.labels?.length ? face - 2 : face, active: true }));
  return Roll.fromTerms([new (roll.labels?.length ? FateDie : Die)({ number: results.length, faces: roll.sides, results })]);
}

/** Foundry's own card would show the dice's sum, which few of these games use. @param {Api.Entry} entry @param {string} title */
function card({ kind, version, amends, repeats, events }, title) {
  const told = events.filter((event) => (event.type === "rolled" ? isFresh(event) : !["requested", "sealed"].includes(event.type)));
  const where = [`Entry ${version}`, amends && `, correcting ${amends}`, repeats && `, repeating ${repeats}`];
  return h("div.moot-card", { class: RULINGS.includes(kind) && "moot-ruling" }, h("div.moot-title", h("strong", title), h("span", where)), told.map(line));
}

/** @param {Happening} event */
function line(event) {
  if (event.type !== "rolled") return h("p", { class: event.type === "totalled" && "moot-total" }, event.text);
  const { sides, faces, target, counted, labels } = event;
  /** With a target, the dice that count are hits. With none, the others were dropped. @param {number} at */
  const mark = (at) => (!counted || counted.includes(at) ? target != null && "moot-hit" : target == null && "moot-dropped");
  const dice = faces.map((face, at) => [h(`span.moot-die.moot-d${sides}`, { class: mark(at) }, labels?.[face - 1] ?? face), " "]);
  const notes = [event.source !== "server" && "real dice", event.kept?.length && `${event.kept.length} kept from before`].filter(Boolean);
  return [h("p", event.text), h("p.moot-dice", dice, notes.length > 0 && h("em", notes.join(", ")))];
}

/** Foundry would run `[[/r 1d6]]` and `@UUID[…]` even in escaped text. An invisible joiner breaks them up. @param {string} html */
const inert = (html) => html.replaceAll("[", "\u2060[");
