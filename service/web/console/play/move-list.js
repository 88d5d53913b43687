// How a seat's moves are laid out: by who makes them, and then under the game's own headings.

import { fold } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted, isolated } from "../ui/words.js";

/** With moves for more characters than this, one character's are shown at a time. */
const MOST_ACTORS = 2;
/** A longer group is folded, unless it comes first. */
const MOST_IN_SIGHT = 7;

/** @typedef {(move: Api.Move, text?: string) => HTMLElement} Draw */

/**
 * Whoever is awaited comes first.
 * @param {Api.Move[]} moves @param {Api.ConflictHeader} conflict @param {Draw} draw
 * @param {string | null} picked @param {(actor: string) => void} pick
 */
export function playList(moves, { cast, waiting_for }, draw, picked, pick) {
  const byActor = Map.groupBy(moves, (move) => cast.find(({ id }) => id === move.actor));
  const isAwaited = (/** @type {Api.CastMember} */ { id }) => waiting_for.includes(id);
  const actors = cast.filter((each) => byActor.has(each)).sort((a, b) => Number(isAwaited(b)) - Number(isAwaited(a)));
  const general = groups(byActor.get(undefined) ?? [], (move) => draw(move), actors.length ? "Other moves" : "");

  /** @param {Api.CastMember} actor @param {HTMLElement | false | null} heading False puts their name beside the buttons. */
  function own(actor, heading) {
    const rows = groups(
      byActor.get(actor) ?? [],
      (move) => draw(move, textFor(move, actor.id)),
      heading === false ? actor.name : "",
    );
    return h("div.choices", { role: "group", "aria-label": `Moves of ${actor.name}` }, heading, rows);
  }
  /** @param {Api.CastMember} actor */
  const named = (actor) => own(actor, Boolean(byActor.get(actor)?.some((m) => m.group)) && h("bdi.actor", actor.name));
  if (actors.length <= MOST_ACTORS) {
    const first = [...actors.filter(isAwaited).map(named), ...general];
    const folded = (/** @type {Api.CastMember} */ actor) =>
      foldOf(actor.name, byActor.get(actor)?.length, own(actor, null));
    const tooMany = first.length > 0 && moves.length > 2 * MOST_IN_SIGHT;
    return [...first, ...actors.filter((each) => !isAwaited(each)).map((each) => (tooMany ? folded : named)(each))];
  }

  const shown = actors.find(({ id }) => id === picked) ?? actors[0];
  const tabs = actors.map((actor) => {
    const props = {
      "aria-pressed": String(actor === shown),
      "data-key": `as ${actor.id}`,
      onclick: () => pick(actor.id),
    };
    return h("button.as", { type: "button", class: isAwaited(actor) && "awaited", ...props }, h("bdi", actor.name));
  });
  const theirs = own(shown, h("div.buttons.actors", h("span.hint", "Move as"), tabs));
  return isAwaited(actors[0]) ? [theirs, ...general] : [...general, theirs];
}

/**
 * An adjustment of one piece is left to that piece.
 * @param {Api.Move[]} moves @param {Api.Area[]} areas @param {Draw} draw
 */
export function toolList(moves, areas, draw) {
  const pieces = new Set(areas.flatMap((area) => area.pieces.map(({ id }) => id)));
  const loose = moves.filter((move) => move.piece_param || !move.pieces.some((id) => pieces.has(id)));
  const hint = loose.length < moves.length && h("p.hint", "To change a character, open their card on the board.");
  return [hint, ...groups(loose, (move) => draw(move), "")];
}

/** The moves on one piece, with the GM's adjustments first. @param {Api.Move[]} moves @param {string} piece @param {Draw} draw */
export function pieceList(moves, piece, draw) {
  const sorted = moves.toSorted((a, b) => Number(a.kind === "play") - Number(b.kind === "play"));
  return groups(sorted, (move) => draw(move, textFor(move, piece)), "");
}

/** A short label will do where it is listed under the only one whom it names. @param {Api.Move} move @param {string} under */
function textFor({ label, short, actor, pieces, piece_param }, under) {
  const named = [actor ?? [], piece_param ? [] : pieces].flat();
  return (named.every((id) => id === under) && short) || label;
}

/** @param {Api.Move[]} moves @param {Draw} draw @param {string} otherwise The heading of those that have none. */
function groups(moves, draw, otherwise) {
  return [...Map.groupBy(moves, (move) => move.group || otherwise)].map(([heading, own], at) => {
    const buttons = h(
      "div.buttons",
      own.map((move) => draw(move)),
    );
    if (heading && at > 0 && own.length > MOST_IN_SIGHT) return foldOf(heading, own.length, buttons);
    return h("div.group", heading && h("bdi.heading", heading), buttons);
  });
}

/** @param {string} heading @param {number | undefined} count @param {HTMLElement} moves */
const foldOf = (heading, count, moves) => fold(`${isolated(heading)} (${counted(count ?? 0, "move")})`, heading, moves);
